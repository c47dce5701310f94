import { Client, InMemoryTransport } from "@modelcontextprotocol/client";
import { FOREVER_MS } from "../host/time.js";
import type { Fields } from "../mcp/wire/messages.js";
import { type Tool, toolsOf } from "../mcp/wire/tools.js";
import { Hub } from "./hub.js";
import { unmaskNumbers } from "./numbers.js";
import { REPORT_METHOD, type Report, type ServerState, stateOf } from "./report.js";
import { type Decision, Rules } from "./rules/rules.js";
import { searchOptionsOf } from "./search.js";
import { createServer } from "./server.js";
import { readSettings } from "./settings/index.js";
import type { ServerSettings, Source } from "./settings/types.js";
import { whenSignalled } from "./signals.js";
import type { ProxyOptions } from "./types.js";
import { ANY_RESULT } from "./upstreams/link.js";
import type { Upstream } from "./upstreams/upstream.js";

export interface SurveyedServer extends ServerState {
  /** As the proxy lists them, each with the server's own name for it. */
  tools: { ownName: string; tool: Tool }[];
  /** The variables that it does not inherit. */
  withheld?: string[] | undefined;
  /** If the server is itself a proxy, what it says of its own servers. */
  behind?: Report | undefined;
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
  const proxies = settings.servers.filter(isProxy);
  const proxyEntry = settings.file && proxies.find((proxy) => !wordsOf(proxy).includes("--"))?.name;
  for (const proxy of proxies) runAsHostWould(proxy);
  // The host runs the servers of its own file itself, so no name changes and no rule is lost.
  if (proxyEntry) settings.rules = await Rules.read(async () => undefined, []);
  const options = { ...given, search: true, printsRules: true, waitMs: given.waitMs ?? FOREVER_MS };
  const info = { name: "toolsift", version: options.version };
  const hub = new Hub(settings, options);
  // The command may have silenced `say`, since its table has each server's state. A proxy's messages come in its report.
  hub.onOutput = (message, from) => proxies.includes(from.settings) || options.warn(message);
  try {
    const starting = hub.start({ info, capabilities: {} }).then(() => reportsOf(hub, options.waitMs));
    const reports = await Promise.race([starting, whenSignalled()]);
    if (!reports) return undefined;
    const searchTools = await listWithSearch(hub, options);
    const skipped = settings.skipped.map((entry) => ({ ...entry, state: "skipped" as const, tools: [] }));
    const servers = [...hub.upstreams.map((upstream, at) => surveyed(hub, upstream, reports[at])), ...skipped];
    const rulings = hub.upstreams.flatMap((upstream) =>
      Array.from(hub.tools.decisionsOf(upstream), ([tool, decision]) => ({ tool, ...decision })),
    );
    // Here the numbers are only shown and counted, so they may be rounded.
    return JSON.parse(unmaskNumbers(JSON.stringify({ servers, rulings, searchTools, proxyEntry })));
  } finally {
    await hub.stop();
  }
}

function wordsOf({ name, target }: ServerSettings): string[] {
  return target.transport === "stdio" ? [name, target.command, ...target.args] : [];
}

function isProxy(server: ServerSettings): boolean {
  return /toolsift.* proxy( |$)/.test(wordsOf(server).join(" ").split(" -- ")[0] ?? "");
}

/** A proxy redacts its own messages, and its servers may need the variables that other entries name. */
function runAsHostWould(proxy: ServerSettings): void {
  const { target, withheld = [] } = proxy;
  if (target.transport === "stdio") for (const name of withheld) target.env[name] = process.env[name];
  proxy.withheld = [];
  proxy.secrets = [];
}

/** For each server, in order. A proxy is known by the name that it gives, since a script may have started it. */
async function reportsOf(hub: Hub, waitMs: number): Promise<(Report | undefined)[]> {
  const asking = hub.upstreams.map(async (upstream) => {
    if (upstream.state !== "ready" || upstream.link?.client.getServerVersion()?.name !== "toolsift") return undefined;
    const { servers, warnings } = await upstream.request(REPORT_METHOD, { waitMs }).catch((): Fields => ({}));
    if (Array.isArray(servers) && Array.isArray(warnings)) return { servers, warnings };
    return { servers: [], warnings: ["it did not report on its servers: check that it is this version of toolsift"] };
  });
  const reports = await Promise.all(asking);
  await hub.tools.catchUp();
  return reports;
}

function surveyed(hub: Hub, upstream: Upstream, behind: Report | undefined): SurveyedServer {
  const tools = Array.from(hub.tools.of(upstream).values(), ({ own, shown }) => ({ ownName: own.name, tool: shown }));
  return { ...stateOf(upstream), tools, withheld: upstream.settings.withheld, behind };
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
