import { figure } from "../shared/wording.js";
import { safe } from "./terminal.js";

const MEGABYTE = 1_000_000;

/** A terminal redraws one line often. A log gets a new line, seldom. */
const STEP = process.stderr.isTTY ? 8 * MEGABYTE : 64 * MEGABYTE;

/** Shows how far the reading of a large input has come, on standard error. Small inputs show nothing. */
export interface Progress {
  read(bytes: number, size: number | undefined): void;
  /** Takes the line off a terminal. */
  clear(): void;
}

export function createProgress(name: string): Progress {
  const { stderr } = process;
  const megabytes = (bytes: number) => `${figure(Math.round(bytes / MEGABYTE))} MB`;
  let next = STEP;
  return {
    read(bytes, size) {
      if (bytes < next) return;
      next = bytes + STEP;
      const share = size ? ` of ${megabytes(size)} (${Math.floor((100 * bytes) / size)}%)` : "";
      const line = `Read ${megabytes(bytes)}${share} from ${safe(name)}`;
      // A line that wraps cannot be redrawn.
      stderr.write(stderr.isTTY ? `\r${line.slice(0, (stderr.columns || 80) - 1)}\x1b[K` : `${line}\n`);
    },
    clear() {
      if (stderr.isTTY && next > STEP) stderr.write("\r\x1b[K");
    },
  };
}
