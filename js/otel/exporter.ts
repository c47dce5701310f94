import type { Fingerprinter } from "toolsift";
import { toolOfSpan } from "../fingerprint/tool-span.js";
import { checkCallbacks, checkOptions, mustBe } from "../host/options.js";
import { type OnError, reporter } from "../host/report.js";
import { Kept } from "./kept.js";
import { type Attributes, isKnownSafe, isRaw, isRawEvent, isSessionId, without } from "./scrub.js";

/** The part of OpenTelemetry's `ReadableSpan` that toolsift reads. */
export interface ExportedSpan {
  readonly name: string;
  readonly attributes: Readonly<Record<string, unknown>>;
  readonly status: { code: number };
  readonly events: readonly { name: string; attributes?: Readonly<Record<string, unknown>> }[];
  readonly links?: readonly { attributes?: Readonly<Record<string, unknown>> }[];
}

/** OpenTelemetry's `SpanExporter`, with the span and result types of whichever SDK version is in use. */
export interface SpanExporterLike<Span, Result> {
  export(spans: Span[], resultCallback: (result: Result) => void): void;
  shutdown(): Promise<void>;
  forceFlush?(): Promise<void>;
}

export interface ValidatingExporterOptions {
  /**
   * Removes raw arguments and results, session ids, URLs, messages and exceptions from tool spans. `"strict"` keeps
   * only the attributes that are known to be safe, and no events, on these and other MCP spans. Default true.
   */
  scrub?: boolean | "strict";
  /** The names of attributes that scrubbing leaves alone. */
  keep?: readonly string[];
  /** Is called when a name in `keep` looks mistyped. The default is a console warning. */
  onError?: OnError | undefined;
}

/** A `ReadableSpan`'s other fields, in SDK 1.x and 2.x. Some are getters, which spreading would lose. */
const SPAN_FIELDS = [
  "name",
  "kind",
  "parentSpanContext",
  "parentSpanId",
  "startTime",
  "endTime",
  "duration",
  "ended",
  "status",
  "events",
  "links",
  "resource",
  "instrumentationScope",
  "instrumentationLibrary",
  "droppedAttributesCount",
  "droppedEventsCount",
  "droppedLinksCount",
];

/** Other processors get the same span, so it is never changed in place. */
function changed<Span extends ExportedSpan>(span: Span, changes: Partial<ExportedSpan>): Span {
  const original = span as unknown as Attributes & { spanContext(): unknown };
  const fields = Object.fromEntries(SPAN_FIELDS.map((name) => [name, original[name]]));
  return { ...fields, spanContext: () => original.spanContext(), ...changes } as unknown as Span;
}

type IsDropped = (name: string, value: unknown) => boolean;

/** Copies of a span's attributes, these events and its links, without some attributes. */
function partsWithout(span: ExportedSpan, events: ExportedSpan["events"], isDropped: IsDropped): Partial<ExportedSpan> {
  const copy = <Part extends { attributes?: Attributes }>(part: Part): Part =>
    part.attributes ? { ...part, attributes: without(part.attributes, isDropped) } : part;
  return {
    attributes: without(span.attributes, isDropped),
    events: events.map(copy),
    links: (span.links ?? []).map(copy),
  };
}

/** toolsift's own attributes beside the records, after the prefix. None holds what a caller or a tool said. */
const OWN_FACTS = ["server", "outcome", "loop", "would_block", "definition", "search"];

/** Makes the function that gives a span as it may leave the process. */
function cleaner(fingerprinter: Fingerprinter, scrub: boolean | "strict", kept: Kept) {
  const own = `${fingerprinter.prefix}.`;
  const ownFacts = new Set(OWN_FACTS.map((name) => own + name));
  const isStrict = scrub === "strict";

  const isRecord = (name: string): boolean =>
    name.startsWith(own) && /^(arg($|[._])|result_(eq|bytes)$|error_(eq|kind)$)/.test(name.slice(own.length));
  const isScrubbed: IsDropped = (name, value) => {
    if (scrub === false || kept.has(name) || ownFacts.has(name)) return false;
    const isUnsafe = isStrict ? !isKnownSafe(name) : isRaw(name, value);
    if (isUnsafe) kept.noteScrubbed(name);
    return isUnsafe;
  };
  // The SDK also puts the session id on other MCP spans. They share a trace with the tool spans, so it is removed there
  // too.
  const isScrubbedSession: IsDropped = (name, value) => isSessionId(name) && isScrubbed(name, value);

  function validated(tool: string, attributes: Attributes): Attributes {
    try {
      return fingerprinter.validate(tool, attributes);
    } catch {
      // Records that could not be validated must not be exported.
      return without(attributes, isRecord);
    }
  }

  return <Span extends ExportedSpan>(span: Span): Span => {
    const tool = toolOfSpan(span.name, span.attributes);
    if (tool === undefined && !Object.keys(span.attributes).some(isRecord)) {
      if (span.attributes["mcp.method.name"] === undefined) return span;
      if (!isStrict) return changed(span, partsWithout(span, span.events, isScrubbedSession));
    }
    const others = without(span.attributes, (name, value) => !isRecord(name) && isScrubbed(name, value));
    const attributes = validated(tool ?? "", others);
    if (!scrub) return changed(span, { attributes });
    const events = isStrict ? [] : span.events.filter(({ name }) => !isRawEvent(name));
    return changed(span, { ...partsWithout(span, events, isScrubbed), attributes, status: { code: span.status.code } });
  };
}

/**
 * Wraps an OpenTelemetry span exporter. It drops malformed argument records, and by default removes the raw text that
 * other instrumentation puts on tool spans. Give it the same fingerprinter as `instrument`, which knows the tools.
 *
 * @example
 * new BatchSpanProcessor(validatingExporter(new OTLPTraceExporter(), fingerprinter));
 */
export function validatingExporter<Span extends ExportedSpan, Result>(
  exporter: SpanExporterLike<Span, Result>,
  fingerprinter: Fingerprinter,
  options: ValidatingExporterOptions = {},
): Required<SpanExporterLike<Span, Result>> {
  if (typeof exporter?.export !== "function") throw mustBe("exporter", "an OpenTelemetry span exporter", exporter);
  if (typeof fingerprinter?.validate !== "function") {
    throw mustBe("fingerprinter", "made by createFingerprinter", fingerprinter);
  }
  checkOptions(options, ["scrub", "keep", "onError"]);
  const { scrub = true, keep = [], onError } = options;
  checkCallbacks({ onError });
  if (typeof scrub !== "boolean" && scrub !== "strict") throw mustBe("scrub", 'a boolean or "strict"', scrub);
  if (!Array.isArray(keep) || keep.some((name) => typeof name !== "string"))
    throw mustBe("keep", "an array of names", keep);

  const kept = new Kept(keep, reporter(onError));
  const clean = cleaner(fingerprinter, scrub, kept);
  return {
    export(spans, resultCallback) {
      const cleaned = spans.map(clean);
      kept.reportTypos();
      return exporter.export(cleaned, resultCallback);
    },
    shutdown: () => exporter.shutdown(),
    forceFlush: async () => exporter.forceFlush?.(),
  };
}
