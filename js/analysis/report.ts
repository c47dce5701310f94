import type { CoreReport } from "../generated/report.js";
import type {
  AnalysisSummary,
  ArgumentChange,
  Finding,
  FindingGroup,
  Problem,
  ReportSizes,
  Scope,
  Step,
  StepPage,
  ToolSummary,
} from "../generated/types.js";

/** What `analyze` found. A number that names a call is its index in the array that was given. */
export interface Analysis {
  /** What to fix, across all scopes: the most costly first. */
  problems: Problem[];
  /** Loops, corrections and repeats: by severity, then wasted calls, then scope, then time. */
  findings: Finding[];
  /** Each call against the previous call of its tool: by scope, then time. */
  steps: Step[];
  /** Every tool, the one with the most wasted calls first. */
  tools: ToolSummary[];
  /** The calls of each scope. */
  scopes: Scope[];
  /** What became of the calls given. */
  summary: AnalysisSummary;
}

type Totals = Pick<Analysis, "problems" | "summary" | "tools">;

/** What a readable report needs of an analysis, however many calls it had. */
export interface Overview extends Totals {
  sizes: ReportSizes;
  /** The worst first. */
  findingGroups: FindingGroup[];
}

/** Copies all of a report out of the core. Pass its overview if you have one, since problems are costly to find. */
export function analysisOf(report: CoreReport, { problems, tools, summary } = totalsOf(report)): Analysis {
  return {
    problems,
    findings: pages((skip) => JSON.parse(report.findings(skip))),
    steps: pages((skip) => withArguments(JSON.parse(report.steps(skip)))),
    tools,
    scopes: pages((skip) => JSON.parse(report.scopes(skip))),
    summary,
  };
}

/** Copies out what does not grow with the number of calls. */
export function overviewOf(report: CoreReport): Overview {
  return { ...totalsOf(report), findingGroups: JSON.parse(report.findingGroups()), sizes: report.sizes() };
}

function totalsOf(report: CoreReport): Totals {
  return { problems: JSON.parse(report.problems()), tools: JSON.parse(report.tools()), summary: report.summary() };
}

function pages<Item>(pageAfter: (skip: number) => Item[]): Item[] {
  const items: Item[] = [];
  for (let page = pageAfter(0); page.length > 0; page = pageAfter(items.length)) {
    for (const item of page) items.push(item);
  }
  return items;
}

function withArguments({ steps, places, changes }: StepPage): Step[] {
  for (const change of changes) Object.freeze(Object.freeze(change).comparison);
  steps.forEach((step, position) => {
    step.arguments = (places[position] ?? []).map((place) => changes[place] as ArgumentChange);
  });
  return steps;
}
