import { type Analysis, analyze, type Finding, type Step, type TraceCall } from "toolsift";
import { type ArgumentRecord, readRecord } from "../../js/shared/records.js";

export type Outcome = "ok" | "failed" | "cancelled" | "unanswered";

export type DigestChange = "same" | "changed" | "unknown";

/** The calls of one scope in time order, or those that have none. */
export interface Group {
  id?: string;
  kind?: string;
  prefix?: string;
  calls: number[];
  failures: number;
}

/** A call, and all that the analysis says of it. */
export interface Placed {
  call: TraceCall;
  /** Its tool, with the server where the trace has several. */
  label: string;
  /** Its index among the calls, which is how findings and steps name it. */
  index: number;
  group: Group;
  /** Its place in its group, from 1. */
  number: number;
  step?: Step;
  /** The latest earlier call of its tool, in its scope, that got the same result. */
  sameResultAs?: Placed;
  /** The findings that it is part of, worst first. */
  findings: Finding[];
}

/** Analyzed calls, with the look-ups that the page's questions need. */
export interface Trace {
  analysis: Analysis;
  groups: Group[];
  labelOf(named: { server?: string | undefined; tool: string }): string;
  /** By index. A duplicate of another span has no place. */
  placed: (Placed | undefined)[];
}

/** `analyzed` holds the same calls, with the ids under which to analyze them. */
export function traceOf(calls: TraceCall[], analyzed = calls): Trace {
  const analysis = analyze(analyzed);
  const groups: Group[] = analysis.scopes.map((scope) => ({ ...scope, failures: 0 }));
  if (analysis.summary.notComparable > 0) groups.push({ calls: withoutScope(calls), failures: 0 });

  const hasServers = new Set(analysis.tools.map(({ server }) => server)).size > 1;
  const serverless = new Set(analysis.tools.flatMap(({ server, tool }) => (server ? [] : [tool])));
  const labelOf: Trace["labelOf"] = ({ server, tool }) => {
    // The proxy's names already begin with their server.
    const isPlain = tool.startsWith(`${server}__`) && !serverless.has(tool);
    return hasServers && server && !isPlain ? `${tool} (${server})` : tool;
  };

  const placed = new Array<Placed | undefined>(calls.length).fill(undefined);
  for (const group of groups) {
    const byResult = new Map<string, Placed>();
    for (const [position, index] of group.calls.entries()) {
      const call = calls[index] as TraceCall;
      const [label, digest] = [labelOf(call), call.attributes[`${group.prefix}.result_eq`]];
      const result = `${digest} ${label}`;
      const sameResultAs = byResult.get(result);
      placed[index] = { call, label, index, group, number: position + 1, step: undefined, sameResultAs, findings: [] };
      if (digest !== undefined) byResult.set(result, placed[index]);
      if (call.failed && !call.unanswered) group.failures++;
    }
  }
  for (const step of analysis.steps) (placed[step.call] as Placed).step = step;
  for (const finding of analysis.findings) for (const index of finding.calls) placed[index]?.findings.push(finding);
  return { analysis, groups, labelOf, placed };
}

/** The name of the attribute that holds a call's scope id. */
export function scopeAttributeOf({ attributes }: TraceCall): string | undefined {
  return Object.keys(attributes).find((name) => name.endsWith(".arg_scope_id"));
}

function withoutScope(calls: TraceCall[]): number[] {
  const hasScope = (index: number) => scopeAttributeOf(calls[index] as TraceCall);
  const timeOf = (index: number): number => calls[index]?.time ?? 0;
  return [...calls.keys()].filter((index) => !hasScope(index)).sort((a, b) => timeOf(a) - timeOf(b));
}

/** Names a finding by what stays the same while it grows. */
export function keyOf({ kind, calls }: Finding): string {
  return `${kind} ${calls[0]}`;
}

export function outcomeOf({ call }: Placed): Outcome {
  if (call.unanswered) return call.unanswered === "cancelled" ? "cancelled" : "unanswered";
  return call.failed ? "failed" : "ok";
}

/** Whether a digest, of the answer or of the undeclared arguments, is that of an earlier call. */
export function digestChange(
  previous: Placed | undefined,
  item: Placed,
  name: "result_eq" | "arg_undeclared_eq",
): DigestChange {
  const [before, now] = [previous, item].map((it) => it?.call.attributes[`${it.group.prefix}.${name}`]);
  if (before === undefined || now === undefined) return "unknown";
  return before === now ? "same" : "changed";
}

/** The names of a call's argument attributes, by argument. */
export function attributesOf({ call, group }: Placed): Map<string, string> {
  const marker = `${group.prefix ?? ""}.arg.`;
  const names = Object.keys(call.attributes).filter((name) => name.includes(marker));
  return new Map(names.map((name) => [name.slice(name.indexOf(marker) + marker.length), name]));
}

export function recordOf(placed: Placed | undefined, argument: string): ArgumentRecord | undefined {
  const name = placed && attributesOf(placed).get(argument);
  return name === undefined ? undefined : readRecord(placed?.call.attributes[name]);
}
