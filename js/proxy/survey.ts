import { Client, InMemoryTransport } from "@modelcontextprotocol/client";
import { FOREVER_MS } from "../host/time.js";
import { type Tool, toolsOf } from "../mcp/wire/tools.js";
import { Hub } from "./hub.js";
import { unmaskNumbers } from "./numbers.js";
import { type Decision, Rules } from "./rules/rules.js";
import { searchOptionsOf } from "./search.js";
import { createServer } from "./server.js";
import { readSettings } from "./settings/index.js";
import type { ServerSettings, Source } from "./settings/types.js";
import { whenSignalled } from "./signals.js";
import type { ProxyOptions } from "./types.js";
import { ANY_RESULT } from "./upstreams/link.js";
import type { Upstream } from "./upstreams/upstream.js";

export interface SurveyedServer {
  name: string;
  state: Upstream["state"] | "skipped";
  /** Why it is not ready, as a clause. */
  reason?: string;
  /** As the proxy lists them, each with the server's own name for it. */
  tools: { ownName: string; tool: Tool }[];
  /** The variables that it does not inherit. */
  withheld?: string[] | undefined;
}

/** What the host's rules mean for one tool. */
export interface SurveyedRuling extends Decision {
  tool: string;
}

export interface Survey {
  servers: SurveyedServer[];
  rulings: SurveyedRuling[];
  /** What the proxy lists with `--search`. */
  searchTools: Tool[];
  /** The entry that starts a proxy for another settings file. A file that has one is the host's own. */
  proxyEntry?: string | undefined;
}

/** Starts each server, sees what the proxy would list, and ends them. Gives nothing if a signal came first. */
export async function survey(source: Source, given: ProxyOptions): Promise<Survey | undefined> {
  const settings = await readSettings(source, true);
  const proxyEntry = settings.file && settings.servers.find(isProxy)?.name;
  // The host runs the servers of its own file itself, so no name changes and no rule is lost.
  if (proxyEntry) settings.rules = await Rules.read(async () => undefined, []);
  const options = { ...given, search: true, printsRules: true, waitMs: given.waitMs ?? FOREVER_MS };
  const info = { name: "toolsift", version: options.version };
  const hub = new Hub(settings, options);
  // The command may have silenced `say`, since its table has each server's state.
  hub.onOutput = options.warn;
  try {
    const isSignalled = whenSignalled().then(() => true);
    if (await Promise.race([hub.start({ info, capabilities: {} }), isSignalled])) return undefined;
    const searchTools = await listWithSearch(hub, options);
    const skipped = settings.skipped.map((entry) => ({ ...entry, state: "skipped" as const, tools: [] }));
    const servers = [...hub.upstreams.map((upstream) => surveyed(hub, upstream)), ...skipped];
    const rulings = hub.upstreams.flatMap((upstream) =>
      Array.from(hub.tools.decisionsOf(upstream), ([tool, decision]) => ({ tool, ...decision })),
    );
    // Here the numbers are only shown and counted, so they may be rounded.
    return JSON.parse(unmaskNumbers(JSON.stringify({ servers, rulings, searchTools, proxyEntry })));
  } finally {
    await hub.stop();
  }
}

function isProxy({ name, target }: ServerSettings): boolean {
  const words = target.transport === "stdio" ? [name, target.command, ...target.args] : [];
  return /toolsift.* proxy .*--config/.test(words.join(" ").split(" -- ")[0] ?? "");
}

function surveyed(hub: Hub, upstream: Upstream): SurveyedServer {
  const { name, state } = upstream;
  const fault = upstream.withStderr(upstream.fault);
  const tools = Array.from(hub.tools.of(upstream).values(), ({ own, shown }) => ({ ownName: own.name, tool: shown }));
  return {
    name,
    state,
    ...(state !== "ready" && { reason: fault || "it has not answered yet: give it longer with --wait" }),
    tools,
    withheld: upstream.settings.withheld,
  };
}

async function listWithSearch(hub: Hub, options: ProxyOptions): Promise<Tool[]> {
  const { version } = options;
  const search = searchOptionsOf(hub, options);
  const [near, far] = InMemoryTransport.createLinkedPair();
  const client = new Client({ name: "toolsift", version });
  await createServer(hub, { version, instructions: [], isModern: false }, { search }).connect(far);
  await client.connect(near);
  return toolsOf(await client.request({ method: "tools/list" }, ANY_RESULT).finally(() => client.close()));
}
