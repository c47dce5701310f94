import { createToolIndex, type ToolIndex, type ToolIndexOptions } from "toolsift";
import { dispose } from "../host/dispose.js";
import { checkOptions } from "../host/options.js";
import { reporter } from "../host/report.js";
import { isVersion2, onTransport, type Protocol, protocolOf, type Transport } from "./sdk/protocol.js";
import type { McpPeer, McpTool } from "./types.js";
import { LIST_CHANGED } from "./wire/messages.js";
import { MOST_PAGES } from "./wire/pager.js";

/** A `Client` of the MCP SDK, 1.x or 2.x. */
export interface McpClient<Tool> extends McpPeer {
  listTools(): Promise<{ tools: Tool[] }>;
}

/** A tool index that follows a client. */
export interface ClientIndex<Tool = McpTool> extends ToolIndex<Tool> {
  /** Lists the tools again, for a server that does not announce its changes. */
  refresh(): Promise<void>;
  /** Stops following the client. The index keeps the tools that it has. */
  close(): Promise<void>;
}

interface Subscription {
  honoredFilter: { toolsListChanged?: boolean };
  closed: Promise<unknown>;
  close(): Promise<void>;
}

interface Client<Tool> extends Protocol {
  listTools(params?: { cursor: string }, options?: object): Promise<{ tools: Tool[]; nextCursor?: string }>;
  getServerCapabilities(): { tools?: { listChanged?: boolean } } | undefined;
  /** 1.x, private */
  cacheToolMetadata?(tools: Tool[]): void;
  /** 2.x */
  getProtocolEra?(): string | undefined;
  listen(filter: { toolsListChanged: true }): Promise<Subscription>;
  autoOpenedSubscription?: Subscription;
}

async function listAll<Tool>(client: Client<Tool>): Promise<Tool[]> {
  const capabilities = client.getServerCapabilities();
  if (capabilities && !capabilities.tools) return [];
  const options = isVersion2(client) ? { cacheMode: "refresh" } : undefined;
  const pages: Tool[][] = [];
  const cursors = new Set<string | undefined>();
  let cursor: string | undefined;
  do {
    if (cursors.has(cursor) || pages.length === MOST_PAGES)
      throw new Error("toolsift: the pages of tools/list do not end");
    cursors.add(cursor);
    const page = await client.listTools(cursor === undefined ? undefined : { cursor }, options);
    pages.push(page.tools);
    cursor = page.nextCursor;
  } while (cursor !== undefined);
  const tools = pages.flat();
  // A 1.x client would check the output of the last page's tools only.
  if (pages.length > 1) client.cacheToolMetadata?.(tools);
  return tools;
}

/** Since revision 2026-07-28, a server announces changes only to those who subscribe. */
function needsSubscription(client: Client<unknown>): boolean {
  return (
    client.getProtocolEra?.() === "modern" &&
    client.getServerCapabilities()?.tools?.listChanged === true &&
    !client.autoOpenedSubscription?.honoredFilter.toolsListChanged
  );
}

/** Listens at the transport, because a notification has one handler, which may be the user's. */
function onListChange(transport: Transport, callback: () => void): void {
  const { onmessage } = transport;
  transport.onmessage = (message, extra) => {
    onmessage?.call(transport, message, extra);
    if (message.method === LIST_CHANGED) callback();
  };
}

/**
 * Indexes all of a connected client's tools, and follows changes to the list. The options are those of
 * `createToolIndex`. `client.listTools()` still gives every tool.
 *
 * @example
 * const index = await indexClient(client);
 * const { tools } = await index.select("rename the report");
 */
export async function indexClient<Tool = McpTool>(
  mcpClient: McpClient<Tool>,
  options: ToolIndexOptions<NoInfer<Tool>> = {},
): Promise<ClientIndex<Tool>> {
  const { protocol, side } = protocolOf(mcpClient);
  if (side !== "client" || !protocol.transport) throw new TypeError("toolsift: indexClient needs a connected client");
  checkOptions(options);
  const client = protocol as Client<Tool>;
  const onError = reporter(options.onError);
  const report = (what: string, cause: unknown): void => onError(new Error(`toolsift: ${what} failed`, { cause }));

  let index: ToolIndex<Tool> | undefined;
  let subscription: Subscription | undefined;
  let isFollowing = true;
  /** Whether a change may have been missed. */
  let isStale = false;
  let latest: Promise<unknown> = Promise.resolve();
  let queued: Promise<void> | undefined;

  async function subscribe(): Promise<void> {
    const opened = await client.listen({ toolsListChanged: true });
    if (!isFollowing) return opened.close();
    subscription = opened;
    opened.closed.then(() => {
      subscription = undefined;
      isStale = true;
    });
  }

  async function load(): Promise<void> {
    queued = undefined;
    isStale = false;
    if (isFollowing && !subscription && needsSubscription(client)) {
      await subscribe().catch((cause) => report("subscribing to changes of the tool list", cause));
    }
    const tools = await listAll(client);
    if (index) await index.update(tools);
    else index = await createToolIndex(tools, options);
  }

  /** One load runs at a time, and a burst of changes meanwhile makes one more. */
  function refresh(): Promise<void> {
    queued ??= latest.then(load);
    latest = queued.catch(() => (isStale = true));
    return queued;
  }

  function follow(): void {
    if (!isFollowing || !client.transport) return;
    // Closing the client ends a list that is under way, which is no failure.
    refresh().catch((cause) => client.transport && report("refreshing the tool index", cause));
  }

  async function close(): Promise<void> {
    isFollowing = false;
    await subscription?.close();
  }

  onTransport(client, (transport) => {
    isStale = true;
    onListChange(transport, follow);
  });
  await refresh().catch(async (error) => {
    await close();
    throw error;
  });

  const loaded = index as ToolIndex<Tool>;
  function whenCurrent<Args extends unknown[], Result>(method: (...args: Args) => Promise<Result>) {
    return async (...args: Args): Promise<Result> => {
      if (isStale) follow();
      await latest;
      return method(...args);
    };
  }
  // Copied by descriptors, which keeps `tools` a getter.
  const following = Object.defineProperties({}, Object.getOwnPropertyDescriptors(loaded)) as ToolIndex<Tool>;
  return Object.assign(following, {
    rank: whenCurrent(loaded.rank),
    select: whenCurrent(loaded.select),
    toolFilter: (...args: Parameters<typeof loaded.toolFilter>) => whenCurrent(loaded.toolFilter(...args)),
    refresh,
    close,
    [dispose](): void {
      close().catch((cause) => report("closing the subscription", cause));
      loaded[dispose]();
    },
  });
}
