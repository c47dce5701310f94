import { createFingerprinter, createToolIndex, type Fingerprinter, type PlanEntry, type ToolIndex } from "toolsift";
import { parseToolList } from "../../js/shared/tool-list.js";
import { reasonOf } from "../ui/format.js";

/** What the page knows of a tool before there is a task. */
export interface Listed {
  /** Its name, with its server where another server has a tool of that name. */
  id: string;
  /** The privacy mode of each argument. */
  plan: PlanEntry[];
}

/** A tool list, ready to rank. */
export interface Catalog {
  index: ToolIndex<object>;
  listed: Map<object, Listed>;
  problems: string[];
}

// One of each serves every list, since engines cap the number of WebAssembly instances.
let sharedIndex: Promise<ToolIndex<object>> | undefined;
let fingerprinter: Fingerprinter | undefined;
let problems: string[] = [];

const onError = (error: Error): void => void problems.push(reasonOf(error));

/** Indexes the tools in pasted text. */
export async function readCatalog(text: string): Promise<Catalog> {
  const { tools: list, warning } = parseToolList(text);
  problems = warning ? [`The list ${warning}.`] : [];
  sharedIndex ??= createToolIndex<object>([], { onError });
  const index = await sharedIndex;
  await index.update(list);

  const { tools, names, ids } = await index.select("");
  const listed = new Map<object, Listed>();
  // A fingerprinter knows tools by name alone, so it is given the tools of one name in separate rounds.
  const rounds: Map<string, object>[] = [];
  for (const [place, name] of names.entries()) {
    const tool = tools[place] as object;
    listed.set(tool, { id: ids[place] ?? name, plan: [] });
    if (!rounds.find((round) => !round.has(name))?.set(name, tool)) rounds.push(new Map([[name, tool]]));
  }
  fingerprinter ??= createFingerprinter({ onError });
  for (const round of rounds) {
    fingerprinter.setTools(Object.fromEntries(round));
    for (const entry of fingerprinter.plan()) listed.get(round.get(entry.tool) as object)?.plan.push(entry);
  }
  return { index, listed, problems };
}
