// OpenTelemetry without an import. Copies of @opentelemetry/api 1.x find each other through one global,
// and a copy may use what any later 1.x registered there. This file is such a copy, of the 1.0 interfaces.

type Fields = Record<string, unknown>;

const REGISTRY = Symbol.for("opentelemetry.js.api.1");
const SPAN = Symbol.for("OpenTelemetry Context Key SPAN");

/** The keys of `_meta` that MCP reserves for trace context. */
const CARRIED = ["traceparent", "tracestate", "baggage"];

export type Attributes = Record<string, string | number | boolean | undefined>;

export interface SpanContext {
  traceId: string;
  spanId: string;
}

export interface Span {
  spanContext(): SpanContext;
  isRecording(): boolean;
  setAttributes(attributes: Attributes): unknown;
  setStatus(status: { code: number }): unknown;
  updateName(name: string): unknown;
  end(time?: number): void;
  /** In the OpenTelemetry SDK's spans: 2.x, then 1.x. */
  parentSpanContext?: SpanContext;
  parentSpanId?: string;
}

export interface Context {
  getValue(key: symbol): unknown;
  setValue(key: symbol, value: unknown): Context;
  deleteValue(key: symbol): Context;
}

export interface Tracer {
  startSpan(name: string, options: Fields, context: Context): Span;
}

export interface Histogram {
  record(value: number, attributes: Attributes): void;
}

export interface Counter {
  add(value: number, attributes: Attributes): void;
}

export interface Meter {
  createHistogram(name: string, options: Fields): Histogram;
  createCounter(name: string, options: Fields): Counter;
}

export interface MeterProvider {
  getMeter(name: string): Meter;
}

interface Registry {
  metrics?: MeterProvider;
  trace?: { getTracer(name: string): Tracer };
  context?: { active(): Context; with(context: Context, work: () => void): void };
  propagation?: {
    inject(context: Context, carrier: Fields, setter: typeof ACCESS): void;
    extract(context: Context, carrier: Fields, getter: typeof ACCESS): Context;
  };
}

const ACCESS = {
  keys: (meta: Fields): string[] => CARRIED.filter((key) => key in meta),
  get: (meta: Fields, key: string): unknown =>
    CARRIED.includes(key) && typeof meta[key] === "string" ? meta[key] : undefined,
  set(meta: Fields, key: string, value: string): void {
    if (CARRIED.includes(key)) meta[key] = value;
  },
};

function contextOf(values: Record<symbol, unknown>): Context {
  return {
    getValue: (key) => values[key],
    setValue: (key, value) => contextOf({ ...values, [key]: value }),
    deleteValue: (key) => contextOf({ ...values, [key]: undefined }),
  };
}

/** Read on each call, since a provider may be registered after `instrument`. */
function registry(): Registry | undefined {
  return (globalThis as { [REGISTRY]?: Registry })[REGISTRY];
}

export function hasProvider(): boolean {
  return registry()?.trace !== undefined;
}

export function globalTracer(): Tracer | undefined {
  return registry()?.trace?.getTracer("toolsift");
}

export function globalMeterProvider(): MeterProvider | undefined {
  return registry()?.metrics;
}

export function activeContext(): Context {
  return registry()?.context?.active() ?? contextOf({});
}

export function spanIn(context: Context): Span | undefined {
  return context.getValue(SPAN) as Span | undefined;
}

export function withSpan(context: Context, span: Span): Context {
  return context.setValue(SPAN, span);
}

/** The context, continued from the trace that a request's `_meta` names. */
export function extract(context: Context, meta: Fields | undefined): Context {
  return (meta && registry()?.propagation?.extract(context, meta, ACCESS)) ?? context;
}

/** The entries of `_meta` that carry this context. */
export function inject(context: Context): Fields {
  const meta: Fields = {};
  registry()?.propagation?.inject(context, meta, ACCESS);
  return meta;
}

/** Does the work exactly once, and inside the context unless the context manager is broken. */
export function within<Result>(context: Context | undefined, work: () => Result): Result {
  let done: (() => Result) | undefined;
  const workOnce = (): void => {
    try {
      const result = work();
      done = () => result;
    } catch (error) {
      done = () => {
        throw error;
      };
    }
  };
  try {
    if (context) registry()?.context?.with(context, workOnce);
  } catch {
    // The work matters more than its context.
  }
  return done ? done() : work();
}
