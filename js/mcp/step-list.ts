import { type CallSettings, ownerOf, settingsOf } from "../calls/settings.js";
import { sharedCore } from "../core/record.js";
import type { Side, Step } from "./relay/types.js";
import { guardStep } from "./steps/guard.js";
import { intentStep } from "./steps/intent.js";
import { scopeStep } from "./steps/scope.js";
import { type CheckScopes, SearchStep } from "./steps/search/index.js";
import { sessionMetricsStep } from "./steps/session-metrics.js";
import { textFailureStep } from "./steps/text-failure.js";
import { traceStep } from "./steps/trace.js";
import type { InstrumentOptions } from "./types.js";

export function stepSettingsOf<Options extends InstrumentOptions>(
  options: Options,
  owner = ownerOf(options),
): Options & CallSettings {
  return settingsOf(options, owner, sharedCore);
}

/** The steps, in the order that they run. The trace comes last, to write what the others found. */
export function stepsOf(side: Side, settings: InstrumentOptions & CallSettings, checkScopes?: CheckScopes): Step[] {
  const { search, captureIntent = false, isFailure, guard, fingerprinter } = settings;
  return [
    search !== undefined && new SearchStep(search, settings, checkScopes),
    intentStep(captureIntent),
    isFailure && textFailureStep(isFailure, settings),
    guard && guardStep(settings),
    side === "client" && scopeStep(fingerprinter !== undefined),
    sessionMetricsStep(settings),
    traceStep(settings),
  ].filter((step) => typeof step === "object");
}
