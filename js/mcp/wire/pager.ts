import type { Link } from "../relay/link.js";
import type { Extra } from "../sdk/protocol.js";
import { type Answer, type Fields, INTERNAL_ERROR, isFields, META, type Request } from "./messages.js";

export const MOST_PAGES = 1000;

export interface Tool extends Fields {
  name: string;
}

/** Every tool that a caller may list. `result` is the first page, for its cache hints and the like. */
export interface Listing extends Answer {
  tools: Tool[];
}

export function isTool(tool: unknown): tool is Tool {
  return isFields(tool) && typeof tool.name === "string";
}

export function toolsOf(page: Fields | undefined): Tool[] {
  return Array.isArray(page?.tools) ? page.tools.filter(isTool) : [];
}

/** Asks for every page of `tools/list` as the sender of this request, so that the server's own rules apply. */
export async function listAs(link: Link, request: Request, extra: Extra | undefined): Promise<Listing> {
  const { progressToken: _token, [META.relatedTask]: _task, ..._meta } = request.params?._meta ?? {};
  const pages: Fields[] = [];
  const cursors = new Set<unknown>();
  let cursor: unknown;
  while (!cursors.has(cursor) && pages.length < MOST_PAGES) {
    cursors.add(cursor);
    const params = cursor === undefined ? { _meta } : { _meta, cursor };
    const { result = {}, error } = await link.ask("tools/list", params, { id: request.id, extra });
    if (error) return { tools: [], error };
    pages.push(result);
    cursor = result.nextCursor;
    if (typeof cursor !== "string") return { tools: pages.flatMap(toolsOf), result: pages[0] };
  }
  return { tools: [], error: { code: INTERNAL_ERROR, message: "The pages of tools/list do not end" } };
}

/** Every page of a list, in order. It rejects as `readPage` does, or if the cursors do not end. */
export async function readPages<Page extends { nextCursor?: unknown }>(
  readPage: (cursor: string | undefined) => Promise<Page>,
): Promise<Page[]> {
  const pages: Page[] = [];
  const cursors = new Set<string | undefined>();
  let cursor: string | undefined;
  while (!cursors.has(cursor) && pages.length < MOST_PAGES) {
    cursors.add(cursor);
    const page = await readPage(cursor);
    pages.push(page);
    if (typeof page.nextCursor !== "string") return pages;
    cursor = page.nextCursor;
  }
  throw new Error("toolsift: the pages of tools/list do not end");
}
