import type { ArgumentChange, Finding, Step } from "toolsift";
import type { ArgumentRecord } from "../../js/shared/records.js";
import {
  attributesOf,
  type DigestChange,
  digestChange,
  type Outcome,
  outcomeOf,
  type Placed,
  recordOf,
  type Trace,
} from "./trace.js";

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
export interface CallDetail
  extends CallBrief,
    Pick<Placed["call"], "server" | "tool" | "time" | "endTime" | "traceId" | "file" | "line"> {
  label: string;
  answer: DigestChange;
  undeclared: DigestChange;
  scopeId?: string;
  previous?: CallBrief;
  unrecorded: Step["unrecorded"];
  arguments: ArgumentDetail[];
  findings: Omit<Finding, "calls">[];
}

export function briefOf(item: Placed): CallBrief {
  return { index: item.index, number: item.number, outcome: outcomeOf(item) };
}

export function detailOf(trace: Trace, index: number): CallDetail | undefined {
  const { placed } = trace;
  const item = placed[index];
  if (!item) return undefined;
  const { call, step } = item;
  const previous = step && placed[step.previous];
  const changes = step?.arguments ?? [...attributesOf(item).keys()].map((name) => ({ name }));
  return {
    ...briefOf(item),
    server: call.server,
    tool: call.tool,
    label: item.label,
    file: call.file,
    line: call.line,
    answer: digestChange(trace, item, "result_eq"),
    undeclared: digestChange(trace, item, "arg_undeclared_eq"),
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
