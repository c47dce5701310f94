// The parts of both SDKs' `Client` that toolsift uses to list tools and follow their changes.

import { LIST_CHANGED } from "../wire/messages.js";
import { readPages } from "../wire/pager.js";
import { isVersion2, onTransport, type Protocol, protocolOf } from "./protocol.js";

export interface Subscription {
  honoredFilter: { toolsListChanged?: boolean };
  closed: Promise<unknown>;
  close(): Promise<void>;
}

export interface Client<Tool = unknown> extends Protocol {
  listTools(
    params?: { cursor: string },
    options?: object,
  ): Promise<{ tools: Tool[]; nextCursor?: string; ttlMs?: unknown }>;
  callTool(...args: unknown[]): Promise<unknown>;
  getServerCapabilities(): { tools?: { listChanged?: boolean } } | undefined;
  /** 1.x, private */
  cacheToolMetadata?(tools: Tool[]): void;
  /** 2.x */
  getProtocolEra?(): string | undefined;
  listen(filter: { toolsListChanged: true }): Promise<Subscription>;
  autoOpenedSubscription?: Subscription;
}

/** Returns nothing for a server, and throws if `peer` is neither a client nor a server. */
export function clientOf<Tool>(peer: unknown): Client<Tool> | undefined {
  const { protocol, side } = protocolOf(peer);
  return side === "client" ? (protocol as Client<Tool>) : undefined;
}

/** Every tool, bypassing the client's cache, with the shortest lifetime that a page states. */
export async function listAll<Tool>(client: Client<Tool>, timeout: number): Promise<{ tools: Tool[]; ttlMs: number }> {
  const capabilities = client.getServerCapabilities();
  if (capabilities && !capabilities.tools) return { tools: [], ttlMs: Infinity };
  const options = isVersion2(client) ? { timeout, cacheMode: "refresh" } : { timeout };
  const pages = await readPages((cursor) => client.listTools(cursor === undefined ? undefined : { cursor }, options));
  const tools = pages.flatMap((page) => page.tools);
  // A 1.x client would check the output of the last page's tools only.
  if (pages.length > 1) client.cacheToolMetadata?.(tools);
  return { tools, ttlMs: Math.min(...pages.map(({ ttlMs }) => (typeof ttlMs === "number" ? ttlMs : Infinity))) };
}

export function callTool(client: Client, params: object, options: object | undefined): Promise<unknown> {
  return isVersion2(client) ? client.callTool(params, options) : client.callTool(params, undefined, options);
}

function announcesChanges(client: Client): boolean {
  return client.getServerCapabilities()?.tools?.listChanged === true;
}

/** Since revision 2026-07-28, a server announces changes only to those who subscribe. */
export function needsSubscription(client: Client): boolean {
  return (
    client.getProtocolEra?.() === "modern" &&
    announcesChanges(client) &&
    !client.autoOpenedSubscription?.honoredFilter.toolsListChanged
  );
}

/** Listens at each transport, because a notification has one handler, which may be the user's. */
export function watchList(client: Client, onConnect: () => void, onChange: () => void): void {
  onTransport(client, (transport) => {
    onConnect();
    const { onmessage } = transport;
    transport.onmessage = (message, extra) => {
      onmessage?.call(transport, message, extra);
      if (message.method === LIST_CHANGED) onChange();
    };
  });
}
