import { createFingerprinter, createToolIndex, type Fingerprinter, type PlanEntry, type ToolIndex } from "toolsift";
import { reasonOf } from "../ui/format.js";

export type Plan = PlanEntry[];

/** A tool list, ready to rank. */
export interface Catalog {
  index: ToolIndex<object>;
  /** The privacy mode of each argument, by tool name. */
  plans: Map<string, Plan>;
  problems: string[];
}

// One of each serves every list, since engines cap the number of WebAssembly instances.
let index: Promise<ToolIndex<object>> | undefined;
let fingerprinter: Fingerprinter | undefined;
let problems: string[] = [];

const onError = (error: Error): void => void problems.push(reasonOf(error));

/** Reads a `tools/list` result, the JSON-RPC reply around one, or an array of tools. */
export async function readCatalog(text: string): Promise<Catalog> {
  const tools = toolsIn(text);
  problems = [];
  index ??= createToolIndex<object>([], { onError });
  await (await index).update(tools);
  fingerprinter ??= createFingerprinter({ onError });
  fingerprinter.setTools(tools);

  const plans = new Map<string, Plan>();
  for (const entry of fingerprinter.plan()) {
    if (!plans.has(entry.tool)) plans.set(entry.tool, []);
    plans.get(entry.tool)?.push(entry);
  }
  return { index: await index, plans, problems };
}

function toolsIn(text: string): object[] {
  let json: { result?: { tools?: unknown }; tools?: unknown } | null;
  try {
    // Copying may bring a Markdown fence, or the field names of an event stream.
    json = JSON.parse(text.trim().replace(/^(?:```|(?:event|id|retry)?:).*|^data:/gm, ""));
  } catch (error) {
    throw new Error(`This is not valid JSON: ${reasonOf(error)}`);
  }
  const tools = json?.result?.tools ?? json?.tools ?? json;
  if (!Array.isArray(tools))
    throw new Error('This JSON has no "tools" array. Paste the result of a tools/list request.');
  if (tools.length === 0) throw new Error("The list has no tools in it.");
  return tools;
}
