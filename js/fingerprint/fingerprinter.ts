import { optionsBudget, ownCore } from "../core/record.js";
import { sendEach } from "../core/send.js";
import { Tape } from "../core/tape.js";
import type { Recorder } from "../generated/record.js";
import { readAnswer } from "../host/answer.js";
import { dispose } from "../host/dispose.js";
import { checkCallbacks, checkOptions } from "../host/options.js";
import { type OnError, reporter } from "../host/report.js";
import { property } from "../host/tools.js";
import { type FingerprinterView, type MakeView, VIEW } from "../host/view.js";
import { argumentBudget, resultBudget } from "./budgets.js";
import { type Caller, callerFields, writeCaller } from "./caller.js";
import { writeKey } from "./keys.js";
import { KnownTools, type Source } from "./known-tools.js";
import type { Fingerprinter, FingerprinterOptions, RecordAttributes } from "./types.js";

const UNREADABLE_CALL =
  "toolsift: a call was recorded without hashes, because its arguments or its caller could not be read. The " +
  "arguments must be an object, the caller's principal and ids strings, and a sessionDigest 64 hex digits";

/**
 * Makes a fingerprinter. A mistaken option throws; a bad key is reported, and gives records with
 * no hashes.
 *
 * @example
 * const fingerprinter = createFingerprinter({ key: process.env.TOOLSIFT_KEY, tools });
 * span.setAttributes(fingerprinter.record("search", { query: "Contacts" }, { principal, sessionId }));
 */
export function createFingerprinter(options: FingerprinterOptions = {}): Fingerprinter {
  checkOptions(options);
  const { key, tools, rules, maskResult, onError, ...settings } = options;
  checkCallbacks({ maskResult, onError });
  const report = reporter(onError);

  const writeOptions = (tape: Tape): void => {
    tape.array(2);
    tape.strictly(settings, optionsBudget());
    tape.strictly(rules, optionsBudget());
  };
  const recorder = Tape.send(writeOptions, (bytes) => new (ownCore().Recorder)(bytes));
  const prefix = recorder.prefix();
  // `key: undefined` is probably an unset environment variable, so it is reported. Leaving `key` out is deliberate.
  let keyId = "key" in options ? setKey(recorder, key, report) : undefined;

  const known = new KnownTools(recorder, report, Boolean(rules));
  if (tools !== undefined) known.add(tools, true);

  const status = `${prefix}.arg_tracing`;
  function viewBy(sourceOf: (toolName: string) => Source): FingerprinterView {
    return {
      record(toolName, args, caller) {
        const attributes = record(recorder, sourceOf(toolName), toolName, args, caller);
        known.reportRuleProblems();
        if (attributes[status] === "error") {
          report(new Error(UNREADABLE_CALL));
        }
        return attributes;
      },
      recordResult(toolName, result, caller, args, failed) {
        if (keyId === undefined) return {};
        try {
          const answer = readAnswer(result, toolName, maskResult);
          if (answer === undefined) return {};
          return digestsOf(recorder, sourceOf(toolName), toolName, { answer, failed }, caller, args);
        } catch (cause) {
          report(
            new Error("toolsift: an answer has no digest, because maskResult or reading the answer threw", { cause }),
          );
          return {};
        }
      },
    };
  }

  const fingerprinter = {
    prefix,
    get keyId() {
      return keyId;
    },
    ...viewBy((toolName) => known.sourceOf(toolName)),
    validate(toolName, attributes) {
      known.loadListed(toolName);
      return validate(recorder, prefix, toolName, attributes);
    },
    setTools: (list) => known.add(list, true),
    addTools: (list) => known.add(list, false),
    plan: () => known.plan(),
    [dispose]() {
      recorder.forgetKey();
      keyId = undefined;
    },
  } as Fingerprinter;
  const view: MakeView = (list, isWhole) => viewBy(known.list(list, isWhole));
  // Not enumerable, so that a spread copy with its own `record` lacks the view, which would bypass that `record`.
  return Object.defineProperty(fingerprinter, VIEW, { value: view });
}

function setKey(recorder: Recorder, key: unknown, report: OnError): string | undefined {
  try {
    return Tape.send(
      (tape) => writeKey(tape, key),
      (bytes) => recorder.setKey(bytes),
    );
  } catch (refusal) {
    report(new Error(`${(refusal as Error).message}. Arguments are recorded without hashes.`));
    return undefined;
  }
}

/** Replaces a caller whose getter threw. Its principal is not text, so the core records the status `error`. */
const UNREADABLE_CALLER = { principal: false } as unknown as Caller;

function record(
  recorder: Recorder,
  source: Source,
  toolName: string,
  args: unknown,
  caller: Caller | undefined,
): RecordAttributes {
  let fields: unknown[];
  try {
    fields = callerFields(caller);
  } catch {
    fields = callerFields(UNREADABLE_CALLER);
  }
  const budget = argumentBudget();
  const write = (tape: Tape): void => {
    tape.array(3);
    tape.value(toolName, budget);
    writeCaller(tape, fields, budget);
    tape.properties(args, budget);
  };
  return readAttributes(Tape.send(write, (call) => recorder.record(call, source.isListed, source.id)));
}

function digestsOf(
  recorder: Recorder,
  source: Source,
  toolName: string,
  { answer, failed }: { answer: unknown; failed: boolean | undefined },
  caller: Caller | undefined,
  args: unknown,
): RecordAttributes {
  const fields = callerFields(caller);
  const budget = argumentBudget();
  const write = (tape: Tape): void => {
    tape.array(4);
    tape.value(toolName, budget);
    writeCaller(tape, fields, budget);
    tape.properties(args, budget);
    // A Map or a stream would otherwise read as `{}`, and equal every other.
    tape.strictly(answer, resultBudget());
  };
  return readAttributes(Tape.send(write, (call) => recorder.recordResult(call, failed, source.isListed, source.id)));
}

/** The lines are described at `Recorder::record`. */
function readAttributes(text: string): RecordAttributes {
  const lines = text.split("\n");
  const attributes: RecordAttributes = {};
  for (let line = 1; line < lines.length; line += 2) {
    const name = lines[line - 1] as string;
    const value = lines[line] as string;
    attributes[name.includes("\\") ? JSON.parse(`"${name}"`) : name] =
      value[0] === "#" ? Number(value.slice(1)) : value;
  }
  return attributes;
}

function validate<Value>(
  recorder: Recorder,
  prefix: string,
  toolName: string,
  attributes: Readonly<Record<string, Value>>,
): Record<string, Value | number> {
  // Each value is read once, so that what is checked is what is returned.
  const kept: Record<string, Value | number> = {};
  const candidates: string[] = [];
  const span: unknown[] = [toolName];
  for (const name of namesOf(attributes)) {
    const value = property(attributes, name);
    Object.defineProperty(kept, name, { value, enumerable: true, writable: true, configurable: true });
    if (!name.startsWith(prefix)) continue;
    candidates.push(name);
    // An object could pass as text through its toJSON, and still be exported as an object.
    span.push(name, typeof value === "object" ? null : value);
  }
  const { remove, dropped } = sendEach(span, argumentBudget(), (bytes) => recorder.validate(bytes));
  for (const position of remove) delete kept[candidates[position] as string];
  if (dropped > 0) kept[`${prefix}.arg_trace_dropped`] = dropped;
  return kept;
}

function namesOf(attributes: object): string[] {
  try {
    return Object.keys(attributes);
  } catch {
    return [];
  }
}
