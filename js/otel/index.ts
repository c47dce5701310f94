export {
  type ExportedSpan,
  type SpanExporterLike,
  type ValidatingExporterOptions,
  validatingExporter,
} from "./exporter.js";
