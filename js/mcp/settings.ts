import { checkCallbacks, checkOptions, mustBe } from "../host/options.js";
import { reporter, shielded } from "../host/report.js";
import { createSchemaStore, type SchemaStore } from "./relay/schema-store.js";
import type { InstrumentOptions } from "./types.js";

const OPTIONS = [
  "fingerprinter",
  "guard",
  "search",
  "principal",
  "conversationId",
  "isFailure",
  "captureIntent",
  "tracer",
  "onCall",
  "onError",
];

/** The checked options, and what they share with earlier `instrument` calls. */
export interface Settings extends InstrumentOptions {
  prefix: string;
  store: SchemaStore;
  report(message: string, cause?: unknown): void;
  /** For a fault in the set-up, which every call would meet. */
  warnOnce(message: string): void;
  /** Runs a step of tracing. If it throws or rejects, that is reported and the call goes on. */
  attempt<Result>(what: string, step: () => Result): Result | undefined;
}

interface Shared {
  store: SchemaStore;
  warned: Set<string>;
  toConsole: (error: Error) => void;
}

const sharedByOwner = new WeakMap<object, Shared>();

/** State hangs on the objects that the user makes once, and is collected with them. */
function sharedFor({ fingerprinter, guard, search }: InstrumentOptions): Shared {
  const owner = fingerprinter ?? guard ?? search?.index ?? sharedByOwner;
  let shared = sharedByOwner.get(owner);
  if (!shared) {
    shared = { store: createSchemaStore(fingerprinter), warned: new Set(), toConsole: reporter(undefined) };
    sharedByOwner.set(owner, shared);
  }
  return shared;
}

/** Throws unless the option has this method. */
export function checkMethod(name: string, value: unknown, method: string, expected: string): void {
  const found = (value as Record<string, unknown> | null | undefined)?.[method];
  if (typeof found !== "function") throw mustBe(name, expected, value);
}

function check(options: InstrumentOptions): void {
  checkOptions(options, OPTIONS);
  const { fingerprinter, guard, tracer, captureIntent, isFailure, onCall, onError } = options;
  checkCallbacks({ isFailure, onCall, onError });
  if (fingerprinter !== undefined) checkMethod("fingerprinter", fingerprinter, "record", "made by createFingerprinter");
  if (guard !== undefined) checkMethod("guard", guard, "observe", "made by createLoopGuard");
  if (tracer !== undefined) checkMethod("tracer", tracer, "startSpan", "an OpenTelemetry tracer");
  if (captureIntent !== undefined && typeof captureIntent !== "boolean") {
    throw mustBe("captureIntent", "a boolean", captureIntent);
  }
  for (const name of ["principal", "conversationId"] as const) {
    const value = options[name];
    if (value === "") throw new TypeError(`toolsift: ${name} must not be empty`);
    if (!["undefined", "string", "function"].includes(typeof value)) throw mustBe(name, "text or a function", value);
  }
}

export function readSettings(options: InstrumentOptions): Settings {
  check(options);
  const { store, warned, toConsole } = sharedFor(options);
  const onError = options.onError ? reporter(options.onError) : toConsole;
  // A cause's own message may quote an argument, so it stays out of ours.
  const report = (message: string, cause?: unknown): void => onError(new Error(`toolsift: ${message}`, { cause }));
  const derived: Omit<Settings, keyof InstrumentOptions> = {
    prefix: options.fingerprinter?.prefix ?? "toolsift",
    store,
    report,
    warnOnce(message) {
      if (warned.has(message)) return;
      warned.add(message);
      report(message);
    },
    attempt<Result>(what: string, step: () => Result) {
      let result: Result | undefined;
      const keepResult = (): Result => {
        result = step();
        return result;
      };
      shielded(keepResult, (cause) => report(`${what} failed`, cause));
      return result;
    },
  };
  // A spread takes V8 several times as long, and a stateless server gets here on every request.
  return Object.assign(derived, options);
}
