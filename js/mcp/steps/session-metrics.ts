import { metricsOf } from "../../calls/metrics.js";
import type { CallSettings } from "../../calls/settings.js";
import type { Step } from "../relay/types.js";

/** Measures how long each session lasted, by the OpenTelemetry conventions for MCP. */
export function sessionMetricsStep(settings: CallSettings): Step {
  return {
    sessionEnded({ endpoint }, seconds) {
      settings.attempt("the meter", () =>
        metricsOf(settings)?.measure(`mcp.${endpoint.side}.session.duration`, seconds, {}),
      );
    },
  };
}
