import type { Diff, ToolDiff, Trend } from "../shared/diff.js";
import {
  conclusion,
  hasWorsened,
  type RateRow,
  rateRows,
  sideNotes,
  toolNotes,
  toolRows,
} from "../shared/diff-wording.js";
import { inferenceNote } from "../shared/summary.js";
import { counted, figure } from "../shared/wording.js";
import type { ChosenSides, Labels } from "./diff-sides.js";
import { paragraph, table } from "./layout.js";
import { rest } from "./report.js";
import { bold, dim, green, red, type Style, safe } from "./terminal.js";

const TREND_STYLES: Record<Trend, Style | undefined> = {
  better: green,
  worse: red,
  replaced: undefined,
  steady: undefined,
  too_few: dim,
};

/** The lines of the readable comparison, with all outside text made safe. */
export function diffReport(diff: Diff, { labels, files }: ChosenSides, limit: number): string[] {
  const { tools, total } = diff;
  const side = (name: keyof Labels) => {
    const size = `${counted(diff[name].calls, "tool call")} in ${counted(diff.scopes[name], "session")}`;
    return `${name.padEnd(6)}  ${safe(labels[name])} ${dim(`(${size})`)}`;
  };
  return [
    side("before"),
    side("after"),
    ...[...sideNotes(diff), inferenceNote(files)].flatMap((note) => (note ? paragraph(note) : [])),
    "",
    ...conclusion(diff).flatMap((sentence) => paragraph(sentence).map(bold)),
    ...tools.slice(0, limit).flatMap(toolSection),
    ...(tools.length > limit ? ["", ...rest(tools.length - limit, "tool", "")] : []),
    ...(tools.length > 1 ? ["", bold("All tools"), ...rateTable(rateRows(total))] : []),
    "",
    ...legendOf([...tools.slice(0, limit).flatMap(toolRows), ...rateRows(total)]).flatMap((line) =>
      paragraph(line).map(dim),
    ),
    ...(hasWorsened(diff) ? ["", 'To see what goes wrong now, run "toolsift analyze --show" on the later logs.'] : []),
  ];
}

/** Explains the terms that these rows use. */
function legendOf(rows: RateRow[]): string[] {
  const uses = (words: string) => rows.some(({ verdict }) => verdict.includes(words));
  return [
    "first try: a call that is not a retry after a failure of the same tool.",
    uses("point") && "points: percentage points. The range allows for chance.",
    uses("too few") && "too few to tell: a change is neither shown nor ruled out. Collect more sessions.",
  ].filter((line) => line !== false);
}

function toolSection(diff: ToolDiff): string[] {
  const { tool, server, before, after } = diff;
  const calls = `(${counted(before.calls, "call")} before, ${figure(after.calls)} after)`;
  return [
    "",
    `${bold(safe(tool))} ${dim(server ? `on ${safe(server)} ${calls}` : calls)}`,
    ...rateTable(toolRows(diff)),
    ...toolNotes(diff).flatMap((note) => paragraph(note, "  ")),
  ];
}

function rateTable(rows: RateRow[]): string[] {
  return table(rows, [
    { title: "", text: ({ name }) => name },
    { title: "before", right: true, text: ({ before }) => before },
    { title: "after", right: true, text: ({ after }) => after },
    { title: "", text: ({ verdict }) => verdict, style: ({ trend }) => TREND_STYLES[trend] },
  ]);
}
