import type { Fingerprinter } from "toolsift";
import { checkOptions, mustBe } from "../host/options.js";
import { type Attributes, isRaw, isSessionId, without } from "./scrub.js";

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
  /** Removes raw arguments and results, session ids, status messages and exceptions from tool spans. Default true. */
  scrub?: boolean;
  /** The names of attributes that scrubbing leaves alone. */
  keep?: readonly string[];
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

/** Copies of events or links, without some of their attributes. */
function eachWithout<Part extends { attributes?: Attributes }>(
  parts: readonly Part[] | undefined,
  isDropped: (name: string, value: unknown) => boolean,
): Part[] {
  return (parts ?? []).map((part) =>
    part.attributes ? { ...part, attributes: without(part.attributes, isDropped) } : part,
  );
}

/** The tool's name if this is a tool span, or "" if it is one that names no tool. */
function toolOf({ name, attributes }: ExportedSpan): string | undefined {
  const tool = ["gen_ai.tool.name", "mcp.tool.name", "tool.name", "ai.toolCall.name"]
    .map((key) => attributes[key])
    .find((value) => typeof value === "string");
  const isToolSpan =
    attributes["mcp.method.name"] === "tools/call" ||
    attributes["gen_ai.operation.name"] === "execute_tool" ||
    name.startsWith("tools/call");
  return tool ?? (isToolSpan ? "" : undefined);
}

/**
 * Wraps an OpenTelemetry span exporter, so that only well-formed argument records leave the process, and by
 * default none of the raw text that other instrumentation puts on tool spans.
 *
 * @example
 * new BatchSpanProcessor(validatingExporter(new OTLPTraceExporter(), fingerprinter));
 */
export function validatingExporter<Span extends ExportedSpan, Result>(
  exporter: SpanExporterLike<Span, Result>,
  fingerprinter: Fingerprinter,
  options: ValidatingExporterOptions = {},
): Required<SpanExporterLike<Span, Result>> {
  if (typeof exporter?.export !== "function") throw mustBe("exporter", "a span exporter", exporter);
  if (typeof fingerprinter?.validate !== "function") {
    throw mustBe("fingerprinter", "made by createFingerprinter", fingerprinter);
  }
  checkOptions(options, ["scrub", "keep"]);
  const { scrub = true, keep = [] } = options;
  if (typeof scrub !== "boolean") throw mustBe("scrub", "a boolean", scrub);
  if (!Array.isArray(keep) || keep.some((name) => typeof name !== "string"))
    throw mustBe("keep", "an array of names", keep);

  const family = `${fingerprinter.prefix}.arg`;
  const isRecord = (name: string): boolean => name.startsWith(family) && /^($|[._])/.test(name.slice(family.length));
  const isScrubbed = (name: string, value: unknown): boolean => scrub && !keep.includes(name) && isRaw(name, value);

  function validated(tool: string, attributes: Attributes): Attributes {
    try {
      return fingerprinter.validate(tool, attributes);
    } catch {
      // A disposed fingerprinter vouches for nothing.
      return without(attributes, isRecord);
    }
  }

  function clean(span: Span): Span {
    const tool = toolOf(span);
    if (tool === undefined && !Object.keys(span.attributes).some(isRecord)) {
      // The SDK puts the session id on every MCP span, and these share their trace with the tool spans.
      if (span.attributes["mcp.method.name"] === undefined) return span;
      const isDropped = (name: string, value: unknown): boolean => isSessionId(name) && isScrubbed(name, value);
      const [events, links] = [eachWithout(span.events, isDropped), eachWithout(span.links, isDropped)];
      return changed(span, { attributes: without(span.attributes, isDropped), events, links });
    }
    const others = without(span.attributes, (name, value) => !isRecord(name) && isScrubbed(name, value));
    const attributes = validated(tool ?? "", others);
    if (!scrub) return changed(span, { attributes });
    const notExceptions = span.events.filter(({ name }) => name !== "exception");
    const [events, links] = [eachWithout(notExceptions, isScrubbed), eachWithout(span.links, isScrubbed)];
    return changed(span, { attributes, events, links, status: { code: span.status.code } });
  }

  return {
    export: (spans, resultCallback) => exporter.export(spans.map(clean), resultCallback),
    shutdown: () => exporter.shutdown(),
    forceFlush: async () => exporter.forceFlush?.(),
  };
}
