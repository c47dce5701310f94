import {
  type Attributes,
  type Counter,
  globalMeterProvider,
  type Histogram,
  type Meter,
  type MeterProvider,
} from "../otel/api.js";
import type { CallSettings } from "./settings.js";
import { OTHER } from "./types.js";

/** The histogram buckets, in seconds, that OpenTelemetry's conventions for MCP and for generative AI advise. */
const MCP_BUCKETS = [0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 30, 60, 120, 300];
const GEN_AI_BUCKETS = [0.01, 0.02, 0.04, 0.08, 0.16, 0.32, 0.64, 1.28, 2.56, 5.12, 10.24, 20.48, 40.96, 81.92];
const MAX_TOOLS = 1000;
const MAX_ERROR_TYPES = 32;

/** A finished call, as far as metrics know it. */
export interface Measured {
  server: string | undefined;
  tool: string;
  /** Whether the tool is known to exist. A model can make up names without end. */
  isReal: boolean;
  errorType: string | undefined;
  loop: string | undefined;
  /** The histogram that the duration goes to, unless another library measures it, and its further attributes. */
  histogram: { name: string; attributes: Attributes } | undefined;
  seconds: number;
}

/** The instruments of one meter provider. The values of their attributes are bounded, and later ones are `_OTHER`. */
class Metrics {
  readonly #meter: Meter;
  readonly #histograms = new Map<string, Histogram>();
  readonly #counters = new Map<string, Counter>();
  readonly #tools = new Set<string>();
  readonly #errorTypes = new Set<string>();

  constructor(provider: MeterProvider) {
    this.#meter = provider.getMeter("toolsift");
  }

  measureCall(prefix: string, { server, tool, isReal, errorType, loop, histogram, seconds }: Measured): void {
    const key = `${server}\0${tool}`;
    const isNamed = isReal ? admits(this.#tools, key, MAX_TOOLS) : this.#tools.has(key);
    const where: Attributes = { "gen_ai.tool.name": isNamed ? tool : OTHER };
    if (server !== undefined) {
      where[`${prefix}.server`] = isNamed || admits(this.#tools, server, MAX_TOOLS) ? server : OTHER;
    }
    if (loop !== undefined) this.#counter(`${prefix}.loops`).add(1, { ...where, [`${prefix}.loop`]: loop });
    if (!histogram) return;
    if (errorType !== undefined) {
      where["error.type"] = admits(this.#errorTypes, errorType, MAX_ERROR_TYPES) ? errorType : OTHER;
    }
    this.measure(histogram.name, seconds, Object.assign(where, histogram.attributes));
  }

  measure(name: string, seconds: number, attributes: Attributes): void {
    const explicitBucketBoundaries = name.startsWith("gen_ai.") ? GEN_AI_BUCKETS : MCP_BUCKETS;
    const options = { unit: "s", advice: { explicitBucketBoundaries } };
    const histogram = this.#histograms.get(name) ?? this.#meter.createHistogram(name, options);
    this.#histograms.set(name, histogram);
    histogram.record(seconds, attributes);
  }

  #counter(name: string): Counter {
    const options = { unit: "{call}", description: "Tool calls that the loop guard warned of or blocked." };
    const counter = this.#counters.get(name) ?? this.#meter.createCounter(name, options);
    this.#counters.set(name, counter);
    return counter;
  }
}

function admits(known: Set<string>, value: string, limit: number): boolean {
  if (known.size < limit) known.add(value);
  return known.has(value);
}

const byProvider = new WeakMap<MeterProvider, Metrics>();

/** Looked up for each call, since a global provider may be registered at any time. */
export function metricsOf({ meterProvider }: CallSettings): Metrics | undefined {
  const provider = (meterProvider as MeterProvider | undefined) ?? globalMeterProvider();
  if (!provider) return undefined;
  const metrics = byProvider.get(provider) ?? new Metrics(provider);
  byProvider.set(provider, metrics);
  return metrics;
}
