import { createFingerprinter, createToolIndex, type Fingerprinter, type PlanEntry, type ToolIndex } from "toolsift";
import { parseToolList } from "../../js/shared/tool-list.js";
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

/** Indexes the tools in pasted text. */
export async function readCatalog(text: string): Promise<Catalog> {
  const { tools, warning } = parseToolList(text);
  problems = warning ? [`The list ${warning}.`] : [];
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
