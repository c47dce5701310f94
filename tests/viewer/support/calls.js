import { createFingerprinter, generateKey } from "toolsift";

const fingerprinter = createFingerprinter({ key: generateKey() });

/** Calls from `[tool, arguments, failed, conversation]`, a second apart. A null conversation has no caller. */
export function callsOf(script) {
  return script.map(([tool, args, failed = false, conversationId = "one"], position) => ({
    tool,
    attributes: fingerprinter.record(tool, args, conversationId ? { principal: "tester", conversationId } : {}),
    failed,
    time: 1_800_000_000_000 + position * 1000,
  }));
}

export const asLines = (calls) => calls.map((call) => `${JSON.stringify(call)}\n`).join("");

export const RETRIES = callsOf(Array(3).fill(["fetch_page", { title: "Pricing" }, true]));
