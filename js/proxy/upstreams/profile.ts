import type { Client, Implementation, ServerCapabilities } from "@modelcontextprotocol/client";
import type { Fields } from "../../mcp/wire/messages.js";
import type { ListMethod } from "./list.js";

/** What the rest of the proxy sees of a server's connection. */
export interface Peer {
  client: Pick<Client, "getServerVersion" | "getServerCapabilities" | "getInstructions" | "notification">;
  isModern: boolean;
  announceRoots(): Promise<void>;
}

/** All that a host can learn of a server without calling it. */
export interface Profile {
  info: Implementation | undefined;
  capabilities: ServerCapabilities | undefined;
  instructions: string | undefined;
  lists: Record<ListMethod, readonly Fields[]>;
}

export function profileOf({ client }: Peer, lists: Profile["lists"]): Profile {
  const [info, capabilities] = [client.getServerVersion(), client.getServerCapabilities()];
  return { info, capabilities, instructions: client.getInstructions(), lists };
}

/** Stands in for a server that is not running. Notifications are dropped, since the server will start afresh. */
export function peerOf({ info, capabilities, instructions }: Profile): Peer {
  const client = {
    getServerVersion: () => info,
    getServerCapabilities: () => capabilities,
    getInstructions: () => instructions,
    notification: async () => {},
  };
  return { client, isModern: false, announceRoots: async () => {} };
}
