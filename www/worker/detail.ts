import { type ArgumentChange, analyze, type Finding, type Step } from "toolsift";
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

/** One call against an earlier call of its tool. */
export interface CallDetail
  extends CallBrief,
    Pick<Placed["call"], "server" | "tool" | "time" | "endTime" | "traceId" | "file" | "line" | "resultBytes"> {
  label: string;
  answer: DigestChange;
  undeclared: DigestChange;
  /** How many of its arguments the tool's schema does not declare. */
  undeclaredCount: number;
  scopeId?: string;
  previous?: CallBrief;
  /** Whether other calls of the tool came between the two. */
  skips: boolean;
  unrecorded: Step["unrecorded"];
  arguments: ArgumentDetail[];
  findings: Pick<Finding, "kind" | "severity">[];
}

export function briefOf(item: Placed): CallBrief {
  return { index: item.index, number: item.number, outcome: outcomeOf(item) };
}

/** The call that one is set against: the given one, or else the previous call of its tool. */
export function earlierOf({ placed }: Trace, index: number, against?: number): Placed | undefined {
  return placed[against ?? placed[index]?.step?.previous ?? -1];
}

export function detailOf(trace: Trace, index: number, against?: number): CallDetail | undefined {
  const item = trace.placed[index];
  if (!item) return undefined;
  const { call } = item;
  const previous = earlierOf(trace, index, against);
  const skips = previous !== undefined && previous.index !== item.step?.previous;
  const step = skips ? analyze([previous.call, call]).steps[0] : item.step;
  const changes = step?.arguments ?? [...attributesOf(item).keys()].map((name) => ({ name }));
  return {
    ...briefOf(item),
    server: call.server,
    tool: call.tool,
    label: item.label,
    file: call.file,
    line: call.line,
    resultBytes: call.resultBytes,
    answer: digestChange(previous, item, "result_eq"),
    undeclared: digestChange(previous, item, "arg_undeclared_eq"),
    undeclaredCount: Number(call.attributes[`${item.group.prefix}.arg_undeclared`] ?? 0),
    time: call.time,
    endTime: call.endTime,
    traceId: call.traceId,
    scopeId: item.group.id,
    previous: previous && briefOf(previous),
    skips,
    unrecorded: step?.unrecorded ?? 0,
    arguments: changes.map((change) => ({
      ...change,
      before: recordOf(previous, change.name),
      now: recordOf(item, change.name),
    })),
    findings: item.findings.map(({ kind, severity }) => ({ kind, severity })),
  };
}
