import { UsageError } from "./command.js";

/** What a fingerprint or record on the command line holds, in lower case. */
export interface GivenRecord {
  kind: "fp" | "fpx";
  fingerprint: string;
  eq?: string;
}

const DIGITS = String.raw`(?:0x)?([\da-f]{32})`;

/** Reads bare digits, which count as an `fp`, or a record that was pasted whole. */
export function readGivenRecord(text: string, which: string): GivenRecord {
  // Quotes and escapes come in any number of layers, and none of them carries meaning.
  const plain = text.toLowerCase().replace(/[\\"'`‘’“”]/g, "");
  const member = (names: string) => new RegExp(String.raw`\b(?:${names})\s*:\s*${DIGITS}\b`).exec(plain)?.[1];
  const fp = new RegExp(`^${DIGITS}$`).exec(plain.trim())?.[1] ?? member("fp|similarity");
  const fingerprint = fp ?? member("fpx");
  if (fingerprint) return { kind: fp ? "fp" : "fpx", fingerprint, eq: member("eq|digest") };
  throw new UsageError(`the ${which} fingerprint must be 32 hex digits, or a record that has an "fp"`);
}
