// The arguments of a search, as models really send them.

import { ends } from "../../host/text.js";
import { property } from "../../host/tools.js";
import { SEARCH_PROPERTIES } from "./definition.js";
import { quoted } from "./wording.js";

/** A query is a few words. A model that pastes a document must not have all of it embedded. */
const MAX_QUERY_LENGTH = 1000;
/** Each name may bring a whole definition into the model's context. */
const MAX_NAMES = 20;

export interface SearchRequest {
  /** Empty to list tools. */
  query: string;
  group: string | undefined;
  names: string[];
  page: number;
}

/** Returns the request, or text that tells the model what is wrong with it. */
export function readRequest(given: unknown): SearchRequest | string {
  const args = parsedIfJson(given);
  // Models that must fill in every argument send null, or empty text, for those that they do not mean.
  const [query, group, named, page] = ["query", "group", "names", "page"].map(
    (key) => property(args, key) ?? undefined,
  );
  const names = [parsedIfJson(named) || []].flat().filter((name) => name !== "");
  const pageNumber = Number(page || 1);
  const isAsked = query !== undefined || group || names.length > 0;
  if (!isAsked || !isTextOrAbsent(query)) return 'needs a "query", as text. "*" lists every tool.';
  const strays = Object.keys(args as object).filter((key) => !Object.hasOwn(SEARCH_PROPERTIES, key));
  if (strays.length > 0) return `does not take ${quoted(strays)}. It takes ${JSON.stringify(SEARCH_PROPERTIES)}`;
  if (!isTextOrAbsent(group)) return 'needs "group" as text.';
  if (names.length > MAX_NAMES || !names.every((name) => typeof name === "string")) {
    return `needs "names" as a list of at most ${MAX_NAMES} names.`;
  }
  if (!Number.isSafeInteger(pageNumber) || pageNumber < 1) return 'needs "page" as a whole number from 1.';
  const words = ends(query ?? "", MAX_QUERY_LENGTH).trim();
  return { query: words === "*" ? "" : words, group: group?.trim() || undefined, names, page: pageNumber };
}

/** An object or array that a model sent as JSON text, or else the value as it came. */
export function parsedIfJson(value: unknown): unknown {
  if (typeof value !== "string" || !/^\s*[[{]/.test(value)) return value;
  try {
    return JSON.parse(value);
  } catch {
    return value;
  }
}

function isTextOrAbsent(value: unknown): value is string | undefined {
  return value === undefined || typeof value === "string";
}
