import { appendFileSync, mkdirSync } from "node:fs";
import { dirname } from "node:path";
import type { TracedCall } from "../mcp/index.js";

/**
 * Appends each call as a line. One write in append mode is never mixed with another proxy's, and the file is opened
 * each time, so it may be moved away or deleted.
 */
export function logTo(path: string, warn: (message: string) => void): (call: TracedCall) => void {
  let mayBeTorn = false;
  function append(text: string): void {
    try {
      if (text === "" || mayBeTorn) mkdirSync(dirname(path), { recursive: true });
      appendFileSync(path, mayBeTorn ? `\n${text}` : text, { mode: 0o600 });
      mayBeTorn = false;
    } catch (error) {
      mayBeTorn = true;
      warn(`calls are missing from ${path}, which cannot be written (${(error as NodeJS.ErrnoException).code})`);
    }
  }
  append("");
  return (call) => append(`${JSON.stringify(call)}\n`);
}
