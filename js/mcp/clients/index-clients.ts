import { createToolIndex, type ToolIndexOptions } from "toolsift";
import { readArguments, withSchema } from "../../filter/search/call.js";
import { checkOptions, mustBe } from "../../host/options.js";
import { reporter } from "../../host/report.js";
import { ORIGINAL_NAME } from "../../host/tool-names.js";
import { type Client, callTool, clientOf } from "../sdk/client.js";
import type { McpTool } from "../types.js";
import { type Fields, isFields } from "../wire/messages.js";
import type { McpToolResult } from "../wire/tools.js";
import { aboutServer } from "./about.js";
import { Follower } from "./follower.js";
import { type ClientIndex, following } from "./following.js";
import type { McpClient } from "./index-client.js";
import { prefixesOf, withPrefix } from "./names.js";

/** One index over several clients. Its tools are copies of theirs, named `server__tool`. */
export interface ClientsIndex extends ClientIndex<McpTool> {
  /** The servers that are not connected, or whose list has failed or not come yet. */
  readonly down: string[];
  /** The server and the original name of a tool, given its name in the index. */
  route(name: string): ToolRoute | undefined;
  /**
   * Calls a tool by its name in the index, with the SDK's request options. An unknown tool, a client that is not
   * connected, or an argument outside `arguments` gives an `isError` result for the model.
   */
  callTool(call: { name: string; arguments?: unknown; _meta?: object }, options?: object): Promise<McpToolResult>;
}

export interface ToolRoute {
  /** The client's key in the object that `indexClients` was given. */
  server: string;
  /** The tool's name on its server. */
  name: string;
}

interface Member {
  server: string;
  client: Client<McpTool>;
  follower: Follower<McpTool>;
  /** By their names in the index. */
  tools: Map<string, McpTool>;
}

/**
 * Indexes the tools of several clients together, and follows each list. A client that is down is reported to `onError`,
 * and its tools join the index when it is back. The options are those of `createToolIndex`.
 *
 * @example
 * const index = await indexClients({ docs, code });
 * const { tools } = await index.select("find the design page"); // docs__search, ...
 * await index.callTool({ name: "docs__search", arguments: { query: "design" } });
 */
export async function indexClients(
  clients: Readonly<Record<string, McpClient<unknown>>>,
  options: ToolIndexOptions<McpTool> = {},
): Promise<ClientsIndex> {
  const given = readClients(clients);
  checkOptions(options);
  // Throws for a mistaken option before any server is asked.
  await createToolIndex<McpTool>([], { ...options, onError: () => {} });
  const onError = reporter(options.onError);
  const allTools = (): McpTool[] =>
    members.flatMap(({ server, tools }) =>
      Array.from(tools, ([name, tool]) =>
        Object.defineProperty({ ...tool, name }, ORIGINAL_NAME, { value: `${server}__${tool.name}` }),
      ),
    );
  /**
   * Does nothing until the index exists, so that the first lists are embedded together and can all use the snapshot.
   */
  let update = async (): Promise<void> => {};

  const prefixes = prefixesOf([...given.keys()]);
  const members = Array.from(given, ([server, client]): Member => {
    const report = (problem: string, cause?: unknown) =>
      onError(new Error(`toolsift: ${server}: ${problem}`, { cause }));
    if (!client.transport) report("the client is not connected. Its tools join the index once it connects");
    async function onTools(tools: McpTool[]): Promise<void> {
      const last = member.tools;
      member.tools = withPrefix(prefixes.get(server) as string, tools);
      await update().catch((error) => {
        // A list that the index refuses must not spoil the other servers' updates.
        member.tools = last;
        throw error;
      });
    }
    const member: Member = { server, client, tools: new Map(), follower: new Follower(client, { onTools, report }) };
    return member;
  });
  const followed = together(members);
  const ownDescription = (_: McpTool, name: string): string | undefined => {
    const member = members.find(({ tools }) => tools.has(name));
    return member && aboutServer(member.client);
  };
  const { describeServer = ownDescription } = options;

  try {
    await followed.whenCurrent();
    const firstLists = members.map(({ tools }) => tools);
    const index = await createToolIndex(allTools(), { ...options, describeServer });
    update = () => index.update(allTools());
    if (members.some(({ tools }, position) => tools !== firstLists[position])) await update();
    const routed = Object.assign(following(index, followed, onError), routerOf(members));
    return Object.defineProperty(routed, "down", { enumerable: true, get: () => followed.down }) as ClientsIndex;
  } catch (error) {
    await followed.close();
    throw error;
  }
}

function readClients(clients: unknown): Map<string, Client<McpTool>> {
  if (!isFields(clients) || typeof clients.connect === "function" || clients instanceof Map) {
    throw mustBe("clients", "an object of clients by name, such as { docs: client }", clients);
  }
  const entries = Object.entries(clients).map(([server, peer]) => {
    const client = isFields(peer) && typeof peer.listTools === "function" ? clientOf<McpTool>(peer) : undefined;
    if (!client) throw mustBe(`clients.${server}`, "an MCP client", peer);
    return [server, client] as const;
  });
  return new Map(entries);
}

/** All clients are asked at once, and none waits for another. */
function together(members: readonly Member[]) {
  const each = (act: (follower: Follower<McpTool>) => Promise<void>) => async (): Promise<void> => {
    await Promise.all(members.map(({ follower }) => act(follower)));
  };
  return {
    whenCurrent: each((follower) => follower.whenCurrent()),
    refresh: each((follower) => follower.whenCurrent(true)),
    close: each((follower) => follower.close()),
    get down(): string[] {
      return members.filter(({ follower }) => follower.isDown).map(({ server }) => server);
    },
  };
}

function routerOf(members: readonly Member[]): Pick<ClientsIndex, "route" | "callTool"> {
  function lookUp(name: string) {
    const member = members.find(({ tools }) => tools.has(name));
    return member && { ...member, name: (member.tools.get(name) as McpTool).name };
  }
  const refusal = (text: string): McpToolResult => ({ content: [{ type: "text", text }], isError: true });

  return {
    route(name) {
      const found = lookUp(name);
      return found && { server: found.server, name: found.name };
    },
    async callTool(call, options) {
      if (typeof call?.name !== "string") throw mustBe("the call's name", "text", call?.name);
      const found = lookUp(call.name);
      if (!found) return refusal("There is no such tool.");
      if (!found.client.transport) return refusal(`The server ${found.server} is down.`);
      // A provider's call may be passed as it came: with its id and type, or as a whole item of OpenAI's Responses.
      const { name, arguments: sent, _meta, id: _id, type, ...beside } = call as typeof call & Fields;
      const args = readArguments(sent, type === "function_call" ? {} : beside);
      if (typeof args === "string") return refusal(withSchema(args, found.tools.get(name)?.inputSchema));
      const params = { name: found.name, arguments: args, ...(_meta && { _meta }) };
      return (await callTool(found.client, params, options)) as McpToolResult;
    },
  };
}
