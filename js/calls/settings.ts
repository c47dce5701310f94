import { checkCallbacks, checkMethod, mustBe } from "../host/options.js";
import { createReporter, type OnError, type Reporter, reporter } from "../host/report.js";
import type { CallOptions } from "./types.js";

export const CALL_OPTIONS = [
  "fingerprinter",
  "guard",
  "dryRun",
  "recordResults",
  "tracer",
  "meterProvider",
  "onCall",
  "onError",
];

/** The checked options, and the way to report. */
export interface CallSettings extends CallOptions, Reporter {
  prefix: string;
  /** The module that the adapter needs anyway, so that tracing adds no other to a program's bundle. */
  core(): { definitionHash(definition: string): string };
}

const warningsByOwner = new WeakMap<object, { warned: Set<string>; toConsole: OnError }>();

/** Throws unless the option is text, a callback that gives it for each call, or absent. */
export function checkPerCall(name: string, value: unknown): void {
  if (value === "") throw new TypeError(`toolsift: ${name} must not be empty`);
  if (!["undefined", "string", "function"].includes(typeof value)) throw mustBe(name, "text or a function", value);
}

/** Runs such a callback for one call, and gives its text. */
export function askPerCall({ attempt, warnOnce }: Reporter, name: string, ask: () => unknown): string | undefined {
  const value = attempt(`the ${name} callback`, ask);
  if (value && typeof value !== "string") warnOnce(`the ${name} callback must return text, synchronously`);
  return typeof value === "string" && value !== "" ? value : undefined;
}

/** What an `isFailure` callback says of one result. */
export function askIsFailure({ attempt, warnOnce }: Reporter, ask: () => unknown): boolean {
  const hasFailed = attempt("isFailure", ask);
  if (!(hasFailed instanceof Promise)) return Boolean(hasFailed);
  warnOnce("isFailure must return a boolean, synchronously");
  return false;
}

export function checkCallOptions(options: CallOptions): void {
  const { fingerprinter, guard, dryRun, recordResults, tracer, meterProvider, onCall, onError } = options;
  checkCallbacks({ onCall, onError });
  if (fingerprinter !== undefined) checkMethod("fingerprinter", fingerprinter, "record", "made by createFingerprinter");
  if (guard !== undefined) checkMethod("guard", guard, "observe", "made by createLoopGuard or createSharedLoopGuard");
  if (tracer !== undefined) checkMethod("tracer", tracer, "startSpan", "an OpenTelemetry tracer");
  if (meterProvider !== undefined)
    checkMethod("meterProvider", meterProvider, "getMeter", "an OpenTelemetry meter provider");
  if (dryRun !== undefined && typeof dryRun !== "boolean") throw mustBe("dryRun", "a boolean", dryRun);
  if (!["undefined", "boolean", "function"].includes(typeof recordResults)) {
    throw mustBe("recordResults", "a boolean or a function", recordResults);
  }
}

/**
 * The key under which an adapter's lasting state is kept, and with which it is garbage collected. The user makes this
 * object once, while the adapter may be set up again for every request.
 */
export function ownerOf({ fingerprinter, guard }: CallOptions, fallback: object = warningsByOwner): object {
  return fingerprinter ?? guard ?? fallback;
}

export function settingsOf<Options extends CallOptions>(
  options: Options,
  owner: object,
  core: CallSettings["core"],
): Options & CallSettings {
  const warnings = warningsByOwner.get(owner) ?? { warned: new Set(), toConsole: reporter(undefined) };
  warningsByOwner.set(owner, warnings);
  const onError = options.onError ? reporter(options.onError) : warnings.toConsole;
  const prefix = options.fingerprinter?.prefix ?? "toolsift";
  // A spread takes V8 several times as long, and a stateless server gets here on every request.
  return Object.assign(createReporter(onError, warnings.warned), options, { prefix, core });
}
