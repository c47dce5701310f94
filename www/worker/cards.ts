// Problems and findings as the page lists them, each with the call that it opens on.

import type { Finding, FindingKind, Problem } from "toolsift";
import { placeOf } from "../../js/shared/wording.js";
import { shortScope } from "./scope-ids.js";
import type { SeriesChoice } from "./series.js";
import { keyOf, type Placed, type Trace } from "./trace.js";

/** Where choosing a card leads. */
export interface Opening {
  /** Names the card, also after a live trace has grown. */
  key: string;
  call: number;
  /** The attempt that the call repeated or corrected. */
  against?: number;
  series: SeriesChoice;
}

export interface ProblemCard extends Problem {
  place: string;
  opening: Opening;
}

export interface FindingCard extends Pick<Finding, "kind" | "severity" | "message" | "scopeId"> {
  calls: number;
  /** The number of its first call in its scope. */
  from?: number;
  opening: Opening;
}

/** Findings of one severity, kind and tool, the worst first. */
export type Alike = [FindingCard, ...FindingCard[]];

type Pair = [call: number, against?: number];

const REACTIONS: FindingKind[] = ["correction", "new_attempt"];

export function problemCards(trace: Trace): ProblemCard[] {
  return trace.analysis.problems.map((problem) => {
    const { kind, example, failure, argument } = problem;
    const loop = kind === "loop" && trace.placed[example]?.findings.find((it) => leadOf(it).includes(example));
    const pair: Pair = loop ? pairOf(trace, loop) : [example, failure];
    const { call, number, group } = trace.placed[pair[0]] as Placed;
    const place = placeOf(call) ?? `call ${number}${group.id ? ` of session ${shortScope(group.id)}` : ""}`;
    return { ...problem, place, opening: openingOf(trace, `${kind} ${example} ${argument}`, pair, argument) };
  });
}

/** With a tool, each finding opens on a call of that tool. */
export function findingCards(trace: Trace, findings: Finding[], tool: string | undefined): Alike[] {
  const groups = new Map<string, Alike>();
  for (const finding of findings) {
    const { kind, severity, message, scopeId, calls } = finding;
    const opening = openingOf(trace, keyOf(finding), pairOf(trace, finding, tool));
    const from = trace.placed[calls[0] ?? -1]?.number;
    const card = { kind, severity, message, scopeId, calls: calls.length, from, opening };
    const likeness = `${severity} ${kind} ${trace.labelOf(finding)}`;
    if (!groups.get(likeness)?.push(card)) groups.set(likeness, [card]);
  }
  return [...groups.values()];
}

function openingOf({ placed }: Trace, key: string, pair: Pair, argument?: string): Opening {
  const [call, against] = pair;
  const { label, group } = placed[call] as Placed;
  return { key, call, against, series: { tool: label, scopeId: group.id, argument, pair } };
}

/** The calls of a finding's first loop, which gives the finding its name. */
function leadOf({ calls, parts }: Finding): number[] {
  return parts?.[0]?.calls ?? calls;
}

/** A loop's first repeated call, or the last call that a correction changed, and the attempt before it. */
function pairOf({ placed }: Trace, finding: Finding, tool?: string): Pair {
  const labelOf = (call: number | undefined) => placed[call ?? -1]?.label;
  const ofTool = (calls: number[]) => calls.filter((call) => labelOf(call) === (tool ?? labelOf(leadOf(finding)[0])));
  const lead = ofTool(leadOf(finding));
  const calls = lead.length > 0 ? lead : ofTool(finding.calls);
  // A cycle may have several calls of one tool in each round.
  const round = ofTool(leadOf(finding).slice(0, finding.period ?? 1)).length || 1;
  const changed = calls.findLastIndex((call, at) => at > 0 && placed[call]?.step?.change !== "same");
  const [at, before] = REACTIONS.includes(finding.kind) && changed > 0 ? [changed, changed - 1] : [round, 0];
  return at < calls.length ? [calls[at] as number, calls[before]] : [calls[0] as number];
}
