// An MCP App is a tool with a page, which the host reads from a `ui://` address and shows. The page calls its server's
// tools through the host, by the names that the server gave them.

import { ProtocolError, ProtocolErrorCode } from "@modelcontextprotocol/server";
import { type Fields, fieldsOf, isFields } from "../../mcp/wire/messages.js";
import type { Tool } from "../../mcp/wire/tools.js";
import type { Upstream } from "../upstreams/upstream.js";

/** The keys of `_meta` that held a page's address before `ui.resourceUri` did. */
const OLDER_KEYS = ["ui/resourceUri", "openai/outputTemplate"];

export function hasPage({ _meta }: Tool): boolean {
  const meta = fieldsOf(_meta);
  return [fieldsOf(meta.ui).resourceUri, ...OLDER_KEYS.map((key) => meta[key])].some(isPage);
}

export function isPage(uri: unknown): uri is string {
  return typeof uri === "string" && uri.startsWith("ui://");
}

export function isForPage({ _meta }: Tool): boolean {
  const { visibility } = fieldsOf(fieldsOf(_meta).ui);
  return !Array.isArray(visibility) || visibility.includes("app");
}

/** The tool, with another address for its page. */
export function withPageAt(tool: Tool, addressOf: (uri: string) => string): Tool {
  if (!hasPage(tool)) return tool;
  const moved = (holder: Fields, key: string) => isPage(holder[key]) && { [key]: addressOf(holder[key]) };
  const meta = fieldsOf(tool._meta);
  const ui = isFields(meta.ui) && { ui: { ...meta.ui, ...moved(meta.ui, "resourceUri") } };
  return { ...tool, _meta: Object.assign({}, meta, ui, ...OLDER_KEYS.map((key) => moved(meta, key))) };
}

/** A tool that a page may mean. `name` is the host's name for it. */
export interface PageTool {
  upstream: Upstream;
  name: string;
}

/** A call does not say which page sent it. So it is refused if two servers with such a tool may have a page open. */
export function meantByPage(candidates: readonly PageTool[], opened: ReadonlySet<Upstream>): PageTool {
  const likely = candidates.length > 1 ? candidates.filter(({ upstream }) => opened.has(upstream)) : candidates;
  const [only, other] = likely;
  if (only && !other) return only;
  const servers = candidates.map(({ upstream }) => JSON.stringify(upstream.name)).join(" and ");
  throw new ProtocolError(
    ProtocolErrorCode.InvalidParams,
    `Nothing was run: the apps of ${servers} each have a tool of this name. Keep only one of them behind this proxy.`,
  );
}
