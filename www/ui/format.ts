import { messageOf } from "../../js/shared/wording.js";

export function score(value: number): string {
  return value.toFixed(2);
}

/** "retry_loop" as "Retry loop". */
export function words(identifier: string): string {
  return identifier.replaceAll("_", " ").replace(/^./, (first) => first.toUpperCase());
}

/** Why something failed, with a full stop. */
export function reasonOf(error: unknown): string {
  return messageOf(error).replace(/[^.]$/, "$&.");
}
