// node otlp.js <collector URL> <setup name> [sdk-spans] [validated]

import { OTLPTraceExporter } from "@opentelemetry/exporter-trace-otlp-http";
import { BatchSpanProcessor, NodeTracerProvider } from "@opentelemetry/sdk-trace-node";
import { validatingExporter } from "toolsift/otel";
import { fingerprinter, makeCalls } from "./canary-calls.js";

const [url, setupName, ...flags] = process.argv.slice(2);
const otlp = new OTLPTraceExporter({ url: `${url}/v1/traces` });
const exporter = flags.includes("validated") ? validatingExporter(otlp, fingerprinter) : otlp;
const provider = new NodeTracerProvider({ spanProcessors: [new BatchSpanProcessor(exporter)] });
provider.register();
await makeCalls(setupName, { openTelemetry: flags.includes("sdk-spans") });
await provider.shutdown();
