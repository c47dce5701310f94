import { analyze } from "toolsift";

const ATTEMPTS = [
  { what: "a typo", path: "invoce-2026.txt" },
  { what: "a retry", path: "invoce-2026.txt" },
  { what: "another retry", path: "invoce-2026.txt" },
  { what: "a correction", path: "invoice-2026.txt" },
  { what: "another file", path: "shipping.md" },
];

/** The files that exist. */
export const FILES = { "invoice-2026.txt": "Total: 120 EUR\n", "shipping.md": "Sent on Monday.\n" };

/**
 * Reads files as a stumbling agent would, and prints what the records alone say of each call.
 * @param {import("./servers.js").Server["client"]} filesystem
 * @param {import("toolsift").Call[]} calls Where the client's `onCall` puts its calls.
 */
export async function stumble(filesystem, calls) {
  for (const { what, path } of ATTEMPTS) {
    const { isError } = await filesystem.callTool({ name: "read_text_file", arguments: { path } });
    console.log(`read_text_file(${JSON.stringify(path)}), ${what}: ${isError ? "failed" : "ok"}`);
    console.log(`  record    ${calls.at(-1)?.attributes["toolsift.arg.path"]}`);

    const [argument] = analyze(calls).steps.at(-1)?.arguments ?? [];
    const scores = argument?.comparison;
    const detail = scores ? `: ${scores.shared} bits shared, similarity ${scores.estimate.toFixed(2)}` : "";
    if (argument) console.log(`  compared  ${argument.change}${detail}`);
  }
}
