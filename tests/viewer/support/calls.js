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

/** Forty conversations, in the first few of which a date must be corrected. */
export function bookings(corrected) {
  const conversation = (_, number) => {
    const steps = [
      ["search", { city: "Oslo" }, false],
      ["book", { date: "next friday" }, true],
      ["book", { date: "2026-12-18" }, false],
    ];
    return steps
      .filter(([, , failed]) => !failed || number < corrected)
      .map((step) => [...step, `${corrected} ${number}`]);
  };
  return callsOf(Array.from({ length: 40 }, conversation).flat());
}

export const dayLater = (calls) => calls.map((call) => ({ ...call, time: call.time + 86_400_000 }));

/** A log of raw calls from `[tool, arguments, answer, session]`. An answer that holds "Error" is flagged as one. */
export function rawLog(script) {
  const entry = ([tool, args, result, session]) => ({
    session,
    tool,
    arguments: args,
    isError: /Error/.test(result),
    result,
  });
  return asLines(script.map(entry));
}
