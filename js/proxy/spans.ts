import { propagation } from "@opentelemetry/api";
import { setGlobalErrorHandler, W3CTraceContextPropagator } from "@opentelemetry/core";
import { OTLPTraceExporter as JsonExporter } from "@opentelemetry/exporter-trace-otlp-http";
import { OTLPTraceExporter as ProtobufExporter } from "@opentelemetry/exporter-trace-otlp-proto";
import { defaultResource, detectResources, envDetector, resourceFromAttributes } from "@opentelemetry/resources";
import { BasicTracerProvider, BatchSpanProcessor } from "@opentelemetry/sdk-trace-base";
import type { TracerLike } from "../mcp/index.js";

export interface Spans {
  tracer: TracerLike;
  flush(): Promise<void>;
}

/** Sends spans where the standard variables say. The exporters read the address, headers and limits themselves. */
export function exportSpans(warn: (message: string) => void): Spans | undefined {
  const { OTEL_EXPORTER_OTLP_TRACES_PROTOCOL, OTEL_EXPORTER_OTLP_PROTOCOL } = process.env;
  const protocol = OTEL_EXPORTER_OTLP_TRACES_PROTOCOL || OTEL_EXPORTER_OTLP_PROTOCOL || "http/protobuf";
  if (protocol !== "http/protobuf" && protocol !== "http/json") {
    warn("no spans are sent: OTEL_EXPORTER_OTLP_PROTOCOL must be http/protobuf or http/json");
    return undefined;
  }
  const warnOfLoss = () => warn("some spans could not be sent: check the collector at OTEL_EXPORTER_OTLP_ENDPOINT");
  setGlobalErrorHandler(warnOfLoss);
  propagation.setGlobalPropagator(new W3CTraceContextPropagator());
  const provider = new BasicTracerProvider({
    resource: defaultResource()
      .merge(resourceFromAttributes({ "service.name": "toolsift-proxy" }))
      .merge(detectResources({ detectors: [envDetector] })),
    spanProcessors: [new BatchSpanProcessor(protocol === "http/json" ? new JsonExporter() : new ProtobufExporter())],
  });
  return { tracer: provider.getTracer("toolsift"), flush: () => provider.shutdown().catch(warnOfLoss) };
}
