import type { ArgumentChange, Finding, Step } from "toolsift";
import type { ArgumentRecord } from "../../js/shared/records.js";
import { attributesOf, type Outcome, outcomeOf, type Placed, recordOf, type Trace } from "./trace.js";

export interface CallBrief {
  index: number;
  number: number;
  outcome: Outcome;
}

export interface ArgumentDetail extends Partial<ArgumentChange> {
  name: string;
  before?: ArgumentRecord;
  now?: ArgumentRecord;
}

/** One call against the previous call of its tool. */
export interface CallDetail extends CallBrief, Pick<Placed["call"], "tool" | "time" | "endTime" | "traceId"> {
  scopeId?: string;
  previous?: CallBrief;
  unrecorded: Step["unrecorded"];
  arguments: ArgumentDetail[];
  findings: Omit<Finding, "calls">[];
}

export function briefOf(item: Placed): CallBrief {
  return { index: item.index, number: item.number, outcome: outcomeOf(item) };
}

export function detailOf({ placed }: Trace, index: number): CallDetail | undefined {
  const item = placed[index];
  if (!item) return undefined;
  const { call, step } = item;
  const previous = step && placed[step.previous];
  const changes = step?.arguments ?? [...attributesOf(item).keys()].map((name) => ({ name }));
  return {
    ...briefOf(item),
    tool: call.tool,
    time: call.time,
    endTime: call.endTime,
    traceId: call.traceId,
    scopeId: item.group.id,
    previous: previous && briefOf(previous),
    unrecorded: step?.unrecorded ?? 0,
    arguments: changes.map((change) => ({
      ...change,
      before: recordOf(previous, change.name),
      now: recordOf(item, change.name),
    })),
    findings: item.findings.map(({ calls: _, ...finding }) => finding),
  };
}
