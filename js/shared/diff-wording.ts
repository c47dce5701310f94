import type { Count, Diff, Measure, Measures, Outage, ToolDiff, Trend } from "./diff.js";
import { notesOn, obstacleToFindings } from "./summary.js";
import { byteSize, counted, duration, figure, moment, percent, sentence, someOf } from "./wording.js";

/** One rate of a diff, in words. */
export interface RateRow {
  name: string;
  before: string;
  after: string;
  trend: Trend;
  verdict: string;
}

const SIDES = ["before", "after"] as const;
type Side = (typeof SIDES)[number];

/** The core's `MIN_SCOPES`, in words. */
export const SESSIONS_NEEDED = "at least 5 sessions on each side";

const RATE_NAMES: Record<keyof Measures, string> = {
  firstTry: "first try worked",
  failures: "failed",
  wasted: "wasted in loops",
  answerBytes: "mean result size",
};

const TOOLS_NAMED = 5;
const HASHES_SHOWN = 3;
const ARGUMENTS_SHOWN = 3;

/** The rows that every tool has, and all tools together. */
export function rateRows(measures: Measures): RateRow[] {
  const { before, after } = measures.answerBytes;
  return [...shareRows(measures, ""), ...(before.of + after.of > 0 ? [sizeRow(measures.answerBytes)] : [])];
}

function shareRows(measures: Measures, suffix: string): RateRow[] {
  return (["firstTry", "failures", "wasted"] as const).map((key) => rateRow(RATE_NAMES[key] + suffix, measures[key]));
}

function sizeRow(measure: Measure): RateRow {
  const { before, after, trend } = measure;
  const verdict = trend === "too_few" ? verdictOn(measure) : trend;
  return { name: RATE_NAMES.answerBytes, before: meanSize(before), after: meanSize(after), trend, verdict };
}

const meanSize = ({ count, of }: Count): string => (of === 0 ? "-" : byteSize(count / of));
const fraction = ({ count, of }: Count): string => `${figure(count)}/${figure(of)}`;

/** A tool's rates, then its errors and its arguments to fix. An argument that has changed is always among them. */
export function toolRows({ before, after, rates, outsideOutages, errors, arguments: corrected }: ToolDiff): RateRow[] {
  const isExplained = [...before.outages, ...after.outages].every(hasOneError);
  const shown = corrected.filter(({ corrections }, place) => place < ARGUMENTS_SHOWN || hasChanged(corrections));
  const hasOtherCalls = isExplained && outsideOutages && SIDES.every((side) => outsideOutages.failures[side].of > 0);
  return [
    ...rateRows(rates),
    ...(hasOtherCalls ? shareRows(outsideOutages, ", without outages") : []),
    ...errors.map(({ errorType, failures }, rank) => rateRow(`failed with error ${errorType ?? rank + 1}`, failures)),
    ...shown.map(({ argument, corrections }) => rateRow(`agent corrected "${argument}"`, corrections)),
  ];
}

function rateRow(name: string, measure: Measure): RateRow {
  const { before, after, trend } = measure;
  return { name, before: share(before), after: share(after), trend, verdict: verdictOn(measure) };
}

function share(calls: Count): string {
  return calls.of === 0 ? "-" : `${fraction(calls)} ${percent(calls.count / calls.of).padStart(4)}`;
}

function verdictOn({ trend, interval, before, after }: Measure): string {
  if (!interval) return before.of === 0 || after.of === 0 ? "" : "too few to tell";
  if (trend === "replaced") return interval[0] > 0 ? "replaced other errors" : "replaced by other errors";
  const [least, most] = interval.map(Math.abs).sort((a, b) => a - b) as [number, number];
  // Rounded outwards, so that no more is claimed than is known.
  const [from, to] = [Math.floor(100 * least), Math.ceil(100 * most)];
  if (trend === "steady") return `steady, within ${counted(to, "point")}`;
  return from === 0 ? `${trend}, by up to ${counted(to, "point")}` : `${trend}, by ${from} to ${to} points`;
}

function hasChanged({ trend }: { trend: Trend }): boolean {
  return trend === "better" || trend === "worse";
}

/** What else is known of a tool, in sentences: its definition, and why its calls failed. */
export function toolNotes(tool: ToolDiff): string[] {
  const missing = SIDES.find((side) => tool[side].calls === 0);
  const outages = SIDES.flatMap((side) => tool[side].outages.map((outage) => outageNote(tool, side, outage)));
  const errors = tool.errors.map(
    ({ errorType, place }, rank) => place && `Example of error ${errorType ?? rank + 1}: ${place}`,
  );
  const notes = [missing && `It has no calls ${missing}.`, definitionNote(tool), ...outages, mendedNote(tool)];
  return [...notes, ...errors].filter((note) => note !== undefined);
}

function definitionNote({ before, after, definitionChanged }: ToolDiff): string | undefined {
  if (definitionChanged === undefined) return undefined;
  const [old, now] = [before, after].map(({ definitions }) => someOf(definitions, HASHES_SHOWN));
  if (definitionChanged) return `Its definition changed: ${old} before, ${now} after.`;
  return after.definitions.length > 1 ? `Both sides mix several definitions: ${now}.` : "Its definition is the same.";
}

/** If no call of a side worked, the cause may be a definition that misleads every agent, and not an outage. */
function mayBeDefinition({ definitionChanged, rates }: ToolDiff, side: Side): boolean {
  return definitionChanged !== false && rates.failures[side].count === rates.failures[side].of;
}

/** One error for different arguments is the only evidence that a run of failures did not depend on them. */
function hasOneError({ scopesWithOneError }: Outage): boolean {
  return scopesWithOneError > 0;
}

function outageNote(tool: ToolDiff, side: Side, outage: Outage): string {
  const { calls, scopes, scopesWithOneError, time, endTime } = outage;
  const since = moment(time);
  const when = since && time !== undefined ? `, from ${since} for ${duration((endTime ?? time) - time)}` : "";
  const facts = sentence(`${side}, ${figure(calls)} calls in a row failed, in ${counted(scopes, "session")}${when}`);
  const evidence =
    scopesWithOneError > 0
      ? `In ${figure(scopesWithOneError)} of them, different calls got the same error.`
      : "No session shows the same error for different arguments.";
  return `${facts} ${evidence} ${causeOf(tool, side, outage)}`;
}

function causeOf(tool: ToolDiff, side: Side, { scopesWithOneError }: Outage): string {
  if (mayBeDefinition(tool, side)) {
    return "Either the backend was down, or no agent found arguments that work. The input does not show which.";
  }
  if (scopesWithOneError === 0) return "So the cause may be a backend that was down, or wrong arguments.";
  return "That looks like a backend that is down, not wrong arguments.";
}

function mendedNote(tool: ToolDiff): string | undefined {
  if (tool.before.mended + tool.after.mended === 0) return undefined;
  const failed = SIDES.filter((side) => tool.rates.failures[side].count > 0);
  const parts = failed.map(
    (side) => `${figure(tool[side].mended)} of ${figure(tool.rates.failures[side].count)} ${side}`,
  );
  return `Failures fixed by changing an argument: ${parts.join(", ")}.`;
}

/** The answer to "did my change help?", in sentences. */
export function conclusion(diff: Diff): string[] {
  const obstacle = obstacleToDiff(diff);
  if (obstacle) return [`The two sides cannot be compared: ${obstacle}.`];
  if (diff.tools.some(({ before, after }) => before.calls > 0 && after.calls > 0)) return changesIn(diff);
  return ["The two sides have no tool in common, so only their totals are compared.", ...changesIn(diff)];
}

const hasOutage = (tool: ToolDiff, side: Side): boolean => tool[side].outages.length > 0;
const isDown = (tool: ToolDiff, side: Side): boolean =>
  tool[side].outages.some(hasOneError) && !mayBeDefinition(tool, side);
const isUnexplained = (tool: ToolDiff, side: Side): boolean => !tool[side].outages.every(hasOneError);

/** Whether a tool has this trend in any rate. An outage moves every rate whatever the tool does, so it is left out. */
function hasTrend(tool: ToolDiff, trend: Trend): boolean {
  const wasDown = SIDES.some((side) => isDown(tool, side));
  // A run of failures that the arguments may have caused stays in the rates.
  if (SIDES.some((side) => isUnexplained(tool, side))) {
    return !wasDown && rateRows(tool.rates).some((row) => row.trend === trend);
  }
  const apart = wasDown && tool.outsideOutages && { rates: tool.outsideOutages, errors: [] };
  return toolRows({ ...tool, ...apart }).some((row) => row.trend === trend);
}

/** Whether a tool did worse, or all tools together. An outage counts, since a release that crashes looks like one. */
export function hasWorsened({ tools, total }: Diff): boolean {
  return tools.some(isWorse) || hasWorseRate(total);
}

const hasWorseRate = (rates: Measures): boolean => rateRows(rates).some(({ trend }) => trend === "worse");
const isWorse = (tool: ToolDiff): boolean =>
  hasTrend(tool, "worse") || (hasOutage(tool, "after") && hasWorseRate(tool.rates));

/** Why the sides cannot be compared at all, as a clause. */
export function obstacleToDiff(diff: Diff): string | undefined {
  const obstacles = SIDES.flatMap((side) => {
    const obstacle = obstacleToFindings(diff[side]);
    return obstacle ? [`on the "${side}" side, ${obstacle}`] : [];
  });
  return obstacles.join("; ") || undefined;
}

const nameOf = ({ tool, server }: ToolDiff): string => (server ? `${tool} on ${server}` : tool);

function newsOfTools({ tools }: Diff): string[] {
  const named = (title: string, holds: (tool: ToolDiff) => boolean) => {
    const names = tools.filter(holds).map(nameOf);
    return names.length > 0 ? [`${title}: ${someOf(names, TOOLS_NAMED)}.`] : [];
  };
  const went = (trend: Trend) => (tool: ToolDiff) => hasTrend(tool, trend);
  return [
    ...named("Better", went("better")),
    ...named("Worse", went("worse")),
    ...SIDES.flatMap((side) => [
      ...named(`An outage ${side}`, (tool) => isDown(tool, side)),
      ...named(`No call worked ${side}`, (tool) => hasOutage(tool, side) && mayBeDefinition(tool, side)),
      ...named(
        `A run of failures ${side}, of unknown cause`,
        (tool) => isUnexplained(tool, side) && !mayBeDefinition(tool, side),
      ),
    ]),
  ];
}

function changesIn(diff: Diff): string[] {
  const found = [...provenChanges(diff), ...possibleChanges(diff)];
  return found.length > 0 ? found : [whatIsRuledOut(diff)];
}

function provenChanges(diff: Diff): string[] {
  const [news, { total }] = [newsOfTools(diff), diff];
  if (news.length > 0) {
    const isUnaccounted = hasWorseRate(total) && !diff.tools.some(isWorse);
    return isUnaccounted ? [...news, "All tools together did worse in some rates."] : news;
  }
  const moves = new Set(rateRows(total).flatMap((row) => (hasChanged(row) ? [row.trend] : [])));
  if (moves.size === 0) return [];
  const how = moves.size > 1 ? "better in some rates and worse in others" : [...moves][0];
  return [`All tools together did ${how}, though no single tool shows it.`];
}

/** The large moves that are not proven. Without them, a fix to a rarely called tool would seem to have done nothing. */
function possibleChanges({ tools, total }: Diff): string[] {
  const undecided = tools.filter((tool) => !tool.outsideOutages && !toolRows(tool).some(hasChanged));
  const moves = undecided.flatMap((tool) => possibleChange(nameOf(tool), tool.rates));
  if (moves.length === 0 && undecided.length === tools.length) moves.push(...possibleChange("all tools", total));
  if (moves.length === 0) return [];
  const named = (way: string) => {
    const texts = moves.filter((move) => move.way === way).map(({ text }) => text);
    return texts.length > 0 ? [`Possibly ${way}, but not proven: ${someOf(texts, TOOLS_NAMED)}.`] : [];
  };
  const times = Math.max(...moves.map(({ timesNeeded }) => timesNeeded));
  const more = `about ${times === 2 ? "twice" : `${times} times`} as many sessions on each side`;
  return [
    ...named("better"),
    ...named("worse"),
    `Chance alone can move a rate that far. If the figures hold, ${more} would prove the change.`,
  ];
}

/** The first of these rates that made a large move, if any did. */
function possibleChange(name: string, rates: Measures): { way: string; text: string; timesNeeded: number }[] {
  const key = (["failures", "firstTry", "wasted", "answerBytes"] as const).find((it) => rates[it].timesNeeded);
  if (!key) return [];
  const { before, after, timesNeeded = 0 } = rates[key];
  const hasRisen = after.count / after.of > before.count / before.of;
  const [was, is] = [before, after].map(key === "answerBytes" ? meanSize : fraction);
  const text = `${name} (${RATE_NAMES[key]} ${was} before, ${is} after)`;
  return [{ way: hasRisen === (key === "firstTry") ? "better" : "worse", text, timesNeeded }];
}

/** Never "no change": steady totals can hide a complete fix of one tool, and a steady rate can have halved. */
function whatIsRuledOut({ tools, hasEnoughScopes }: Diff): string {
  if (!hasEnoughScopes) return `Too few sessions to tell: collect ${SESSIONS_NEEDED}.`;
  const open = tools.filter(({ rates }) => rateRows(rates).some(({ trend }) => trend === "too_few")).length;
  if (open === 0) return "Every tool is steady: a change of over ten points is ruled out, but a smaller one is not.";
  const which = open < tools.length ? ` for ${figure(open)} of ${counted(tools.length, "tool")}` : "";
  return `Too few sessions to tell${which}: a change is neither shown nor ruled out. Collect more on each side.`;
}

/** What either side left out or could not know. */
export function sideNotes(diff: Diff): string[] {
  return SIDES.flatMap((side) =>
    notesOn(diff[side]).map((note) => `${side === "before" ? "Before" : "After"}: ${note}`),
  );
}
