import { appendFileSync, mkdirSync } from "node:fs";
import { dirname } from "node:path";
import type { TracedCall } from "../mcp/index.js";

/**
 * Appends each call as a line. One write in append mode is never mixed with another proxy's, and the file is opened
 * each time, so it may be moved away or deleted.
 */
export function logTo(path: string, warn: (message: string) => void): (call: TracedCall) => void {
  let mayHavePartialLine = false;
  function append(text: string): void {
    try {
      if (text === "" || mayHavePartialLine) mkdirSync(dirname(path), { recursive: true });
      appendFileSync(path, mayHavePartialLine ? `\n${text}` : text, { mode: 0o600 });
      mayHavePartialLine = false;
    } catch (error) {
      mayHavePartialLine = true;
      const { code } = error as NodeJS.ErrnoException;
      warn(`calls are not being logged, because ${path} cannot be written (${code}): check the path after --log`);
    }
  }
  append("");
  return (call) => append(`${JSON.stringify(call)}\n`);
}
