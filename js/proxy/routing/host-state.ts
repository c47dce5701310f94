import { ProtocolError, ProtocolErrorCode } from "@modelcontextprotocol/server";
import { type Fields, fieldsOf } from "../../mcp/wire/messages.js";
import type { Upstream } from "../upstreams/upstream.js";
import type { ResourceRoute, Resources } from "./resources.js";

/** The host's log level and subscriptions, which a server forgets when it starts again. */
export class HostState {
  readonly #upstreams: readonly Upstream[];
  readonly #resources: Resources;
  /** By the host's URI. */
  readonly #subscriptions = new Map<string, ResourceRoute>();
  #level: unknown;

  constructor(upstreams: readonly Upstream[], resources: Resources) {
    this.#upstreams = upstreams;
    this.#resources = resources;
  }

  setLevel(level: unknown): Fields {
    this.#level = level;
    for (const upstream of this.#upstreams) this.#sendLevel(upstream);
    return {};
  }

  async subscribe(uri: string): Promise<Fields> {
    const routes = await this.#resources.routesOf(uri);
    const route = routes.find(({ upstream }) => upstream.declares("resources")?.subscribe);
    if (!route) throw new ProtocolError(ProtocolErrorCode.InvalidParams, "No server sends updates of this resource");
    const result = await route.upstream.request("resources/subscribe", { uri: route.uri });
    this.#subscriptions.set(uri, route);
    return result;
  }

  /** A modern host's way to subscribe. The SDK drops the updates that it no longer listens for. */
  listen(filter: unknown): void {
    const { resourceSubscriptions: uris } = fieldsOf(filter);
    for (const uri of Array.isArray(uris) ? uris : []) this.subscribe(String(uri)).catch(() => {});
  }

  async unsubscribe(uri: string): Promise<Fields> {
    const route = this.#subscriptions.get(uri);
    this.#subscriptions.delete(uri);
    return route?.upstream.state === "ready" ? route.upstream.request("resources/unsubscribe", { uri: route.uri }) : {};
  }

  /** The URI under which the host has subscribed to a server's resource. */
  hostUriOf(upstream: Upstream, uri: unknown): unknown {
    const [known] =
      [...this.#subscriptions].find(([, route]) => route.upstream === upstream && route.uri === uri) ?? [];
    return known ?? uri;
  }

  /** Sends the level and the subscriptions to a server that has just started. */
  restore(upstream: Upstream): void {
    this.#sendLevel(upstream);
    for (const { upstream: owner, uri } of this.#subscriptions.values()) {
      if (owner === upstream) upstream.request("resources/subscribe", { uri }).catch(() => {});
    }
  }

  #sendLevel(upstream: Upstream): void {
    if (this.#level === undefined || upstream.state !== "ready" || !upstream.declares("logging")) return;
    upstream.request("logging/setLevel", { level: this.#level }).catch(() => {});
  }
}
