import { createFingerprinter } from "toolsift";

/** The record format's published test key, the bytes 0x20 to 0x3f. It protects nothing. */
export const DEMO_KEY = Array.from({ length: 32 }, (_, position) => (0x20 + position).toString(16)).join("");

/** The scope and tool of the format's test vectors, so that the page's bits match theirs. */
export const DEMO = {
  allowTestKey: true,
  prefix: "airbyte.mcp",
  tool: "synthetic_tool",
  argument: "name",
  caller: { principal: "https://issuer.example\0user-0001", sessionDigest: "ab".repeat(32) },
};

/** The records of these texts, one a line. */
export function demoRecords(texts: string[]): string {
  const { prefix, tool, argument, caller } = DEMO;
  const fingerprinter = createFingerprinter({ key: DEMO_KEY, allowTestKey: true, prefix });
  return texts
    .map((text) => fingerprinter.record(tool, { [argument]: text }, caller)[`${prefix}.arg.${argument}`])
    .join("\n");
}
