import { createFingerprinter, createToolIndex } from "toolsift";
import { wrapTool } from "toolsift/agent";
import { sift } from "toolsift/ai";
import { siftMiddleware } from "toolsift/langchain";
import { instrument } from "toolsift/mcp";
import { validatingExporter } from "toolsift/otel";

export const modes: string[] = createFingerprinter()
  .plan()
  .map(({ mode }) => mode);
export const mine: Promise<number | undefined> = createToolIndex([{ name: "a", mine: 1 }])
  .then((index) => index.select("a"))
  .then(({ tools }) => tools[0]?.mine);
export const subpaths = [instrument, validatingExporter, wrapTool, sift, siftMiddleware];

// @ts-expect-error: the types are real, and not `any`.
createFingerprinter({ rules: { "*": { query: "hash" } } });
