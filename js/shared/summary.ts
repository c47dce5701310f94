import type { AnalysisSummary, ToolSummary, Traces } from "toolsift";
import { counted, figure } from "./wording.js";

type Cause = keyof AnalysisSummary["notComparableBecause"];

const CAUSES: Record<Cause, string> = {
  noKey: "recorded without a key (give `createFingerprinter` a `key`)",
  noScope: "without a verified caller (give `instrument` a `principal`)",
  error: "whose recording failed or lost an attribute (give `createFingerprinter` an `onError`)",
  noRecords: "with no arguments recorded (log them, or give `instrument` a `fingerprinter`)",
};

/** What an analysis left out or could not know, in sentences. */
export function notesOn(summary: AnalysisSummary): string[] {
  const { notComparable, notComparableBecause, duplicates, malformed, unmatchedArguments = [] } = summary;
  const causes = (Object.keys(CAUSES) as Cause[])
    .filter((cause) => notComparableBecause[cause] > 0)
    .map((cause) => `${figure(notComparableBecause[cause])} ${CAUSES[cause]}`);
  return [
    notComparable > 0 && `${counted(notComparable, "call")} cannot be checked for loops: ${causes.join(", ")}.`,
    duplicates > 0 && `Left out ${counted(duplicates, "copy", "copies")} of calls that were already counted.`,
    malformed > 0 && `${counted(malformed, "malformed call")} could not be analyzed.`,
    ...unmatchedArguments.map(
      ({ name, near }) => `No call has an argument "${name}" to ignore${near ? `; did you mean "${near}"?` : "."}`,
    ),
    ...doubtsOf(summary),
  ].filter((note) => note !== false);
}

/** Why the findings on calls that could be compared may still be too many or too few. */
export function doubtsOf(summary: AnalysisSummary): string[] {
  const { unknownAnswers = 0, unanswered = 0, withDroppedAttributes = 0, withTruncatedRecords = 0 } = summary;
  const calls = (count: number) => counted(count, "call");
  return [
    unknownAnswers > 0 &&
      `No result was recorded for ${calls(unknownAnswers)}, so a repeat that made progress may be reported as a loop.`,
    unanswered > 0 && `${calls(unanswered)} neither worked nor failed (cancelled, or with no result in the input).`,
    withDroppedAttributes > 0 &&
      `The tracer dropped attributes of ${calls(withDroppedAttributes)}, which can hide a loop: ` +
        "raise OTEL_SPAN_ATTRIBUTE_COUNT_LIMIT.",
    withTruncatedRecords > 0 &&
      `The tracer cut attributes of ${calls(withTruncatedRecords)} short, which can hide a loop: ` +
        "raise OTEL_ATTRIBUTE_VALUE_LENGTH_LIMIT.",
  ].filter((note) => note !== false);
}

/** Why no loop could be found in these calls even if they held one, as a clause. */
export function obstacleToFindings({ calls, notComparable, unanswered }: AnalysisSummary): string | undefined {
  if (notComparable === calls) return "no call can be compared";
  return unanswered === calls ? "no call's outcome is known" : undefined;
}

/** What it means that there are no findings. */
export function withoutFindings(summary: AnalysisSummary): string {
  const obstacle = obstacleToFindings(summary);
  if (!obstacle) return "No loops, corrections or repeats.";
  const verdict =
    summary.notComparable === summary.calls
      ? "No findings are possible"
      : "No repeats. Loops and corrections cannot show";
  return `${verdict}, since ${obstacle}.`;
}

/** Whether to show a count of wasted calls. Where no loop could have been found, a 0 would mislead. */
export function knowsWaste(summary: AnalysisSummary, tools: ToolSummary[]): boolean {
  return !obstacleToFindings(summary) || tools.some(({ wasted }) => wasted > 0);
}

/** What a reader of the counts must know where logs do not say which calls failed. */
export function inferenceNote(files: readonly Pick<Traces, "inferred">[]): string | undefined {
  const inferred = files.reduce((sum, file) => sum + (file.inferred ?? 0), 0);
  if (inferred === 0) return undefined;
  return (
    `For ${counted(inferred, "call")} with no error flag or exit code, success or failure was inferred from the result's text. ` +
    "That can miss failures. To be sure, log `isError` with each result."
  );
}
