// `toolsift tools` on the host's own file sees the proxy as one server, which is ready even if all behind it are down.
// So it asks the proxy for this report. No host sends the request, so no model reads what a server wrote.

import type { Fields } from "../mcp/wire/messages.js";
import type { Hub } from "./hub.js";
import { AMONG_STARTED } from "./routing/tools.js";
import type { Settings } from "./settings/index.js";
import type { Upstream } from "./upstreams/upstream.js";

export const REPORT_METHOD = "toolsift/report";

export interface ServerState {
  name: string;
  state: Upstream["state"] | "skipped";
  /** Why it is not ready, as a clause. */
  reason?: string;
}

export interface Report extends Fields {
  servers: ServerState[];
  warnings: string[];
}

export function stateOf(upstream: Upstream): ServerState {
  const { name, state, fault } = upstream;
  if (state === "ready") return { name, state };
  return { name, state, reason: upstream.withStderr(fault) || "it has not answered yet: give it longer with --wait" };
}

/** Resolves when each server has started or failed. That includes those which `--lazy` has left for later. */
export async function startAll({ upstreams }: Hub): Promise<void> {
  const starts = upstreams.map((upstream) => {
    if (upstream.state === "down") return undefined;
    return upstream.state === "ready" ? upstream.whenReady() : upstream.settled;
  });
  await Promise.allSettled(starts);
}

export function reportOf({ upstreams, tools }: Hub, { skipped }: Settings, warned: Iterable<string>): Report {
  // A pattern that matched nothing at first may match a tool of a server that started later.
  const warnings = [...warned].filter((warning) => !warning.endsWith(AMONG_STARTED));
  return {
    servers: [...upstreams.map(stateOf), ...skipped.map((entry) => ({ ...entry, state: "skipped" as const }))],
    warnings: [...new Set([...warnings, ...tools.unmatched()])],
  };
}
