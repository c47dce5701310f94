import type { AnalysisSummary, Finding, Problem } from "toolsift";
import { counted, figure } from "./wording.js";

const rough = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 2 });

/** "14 calls, 1.2M tokens", and whether those are estimated. */
export function costOf({ calls, tokens, tokensEstimated }: Problem): string {
  return `${counted(calls, "call")}, ${tokensEstimated ? "an estimated " : ""}${rough.format(tokens)} tokens`;
}

/** How the search tool fared, if it was called. */
export function searchesNote({ searches }: AnalysisSummary): string[] {
  if (!searches) return [];
  const { calls, weak, unused } = searches;
  const facts = `Of ${counted(calls, "search", "searches")} for tools, ${figure(weak)} matched weakly or not at all, and ${figure(unused)} led to no call.`;
  return [
    weak + unused > 0
      ? `${facts} To improve search, give the tools example requests with --hints, or the hints option.`
      : facts,
  ];
}

/** The call that shows a finding best, and for a correction the failure before it. */
export function exampleOf({ kind, calls, parts }: Finding): Pick<Problem, "example" | "failure"> {
  const [first = 0] = parts?.[0]?.calls ?? calls;
  const isChange = kind === "correction" || kind === "new_attempt";
  return isChange ? { example: calls.at(-1) ?? first, failure: first } : { example: first };
}
