// A server that never started has no tools through which the model could learn of it, and many hosts show the model no
// instructions. So one tool stands in for such servers, for as long as there are any.

import type { Tool } from "../../mcp/wire/tools.js";
import { STATUS_TOOL } from "../own-tools.js";
import type { Upstream } from "../upstreams/upstream.js";

export function statusTools(upstreams: readonly Upstream[]): Tool[] {
  const missing = upstreams.filter(({ link }) => !link).map(({ name }) => JSON.stringify(name));
  if (missing.length === 0) return [];
  const description = `These servers are down or starting, so their tools are missing: ${missing.join(", ")}. Call this tool to learn why.`;
  const annotations = { readOnlyHint: true, openWorldHint: false };
  return [{ name: STATUS_TOOL, description, inputSchema: { type: "object", properties: {} }, annotations }];
}

export function statusText(upstreams: readonly Upstream[]): string {
  return upstreams.map(({ status }) => status).join("\n");
}
