// The search tool's definition.

import type { Searchable } from "./directory.js";
import { overview } from "./overview.js";
import { bytesOf } from "./wording.js";

/** The least room in which the description's fixed text fits. */
const MIN_DESCRIPTION_BYTES = 600;

export const SEARCH_PROPERTIES = {
  query: { type: "string", description: 'What you want to do, in a few words. "*" lists every tool.' },
  group: { type: "string", description: "Keeps to one server or topic. With no query, gets its tools." },
  names: { type: "array", items: { type: "string" }, description: "Gets tools by their names." },
  page: { type: "integer", minimum: 1, description: "A full page may have more after it. Default 1." },
};

export interface SearchDefinition {
  name: string;
  description: string;
  inputSchema: { type: "object"; properties: Record<string, object> };
}

export function checkDescriptionBytes(option: string, bytes: number): void {
  if (Number.isInteger(bytes) && bytes >= MIN_DESCRIPTION_BYTES) return;
  throw new RangeError(`toolsift: ${option} must be a whole number, ${MIN_DESCRIPTION_BYTES} or more`);
}

/** `afterwards` tells the model how to use what it finds. `bytes` bounds the description. */
export function defineSearch(
  name: string,
  afterwards: string,
  tools: readonly Searchable[],
  bytes: number,
): SearchDefinition {
  const purpose =
    `Gets more tools. Ask by "names" for all that the task needs of those named below, or else send a "query". ` +
    `Search before you conclude that there is no tool for a step. ${afterwards}`;
  return {
    name,
    description: purpose + overview(tools, bytes - bytesOf(purpose)),
    inputSchema: { type: "object", properties: JSON.parse(JSON.stringify(SEARCH_PROPERTIES)) },
  };
}
