import { prefixesOf, withPrefix } from "../../mcp/clients/names.js";
import { safeName } from "../../mcp/server-names.js";
import type { Fields } from "../../mcp/wire/messages.js";
import { isTool, type Tool } from "../../mcp/wire/tools.js";
import type { Upstream } from "../upstreams/upstream.js";

/** Providers take 64 characters, and a host puts its own prefix in front. */
const MAX_NAME_LENGTH = 64 - "mcp__toolsift__".length;

/** What the host calls the servers' tools and prompts. */
export class Names {
  readonly #upstreams: readonly Upstream[];
  readonly #prefixes: Map<string, string> | undefined;

  constructor(upstreams: readonly Upstream[], hasPrefixes: boolean) {
    this.#upstreams = upstreams;
    this.#prefixes = hasPrefixes ? prefixesOf(upstreams.map(({ name }) => name)) : undefined;
  }

  get hasPrefixes(): boolean {
    return this.#prefixes !== undefined;
  }

  prefixOf({ name }: Upstream): string | undefined {
    return this.#prefixes?.get(name);
  }

  /** The prefix for use in a URI's scheme, which allows no underscore. No prefix has a dot, so none can clash. */
  schemeOf(upstream: Upstream): string | undefined {
    return this.prefixOf(upstream)?.replaceAll("_", ".");
  }

  /**
   * Where the host reads an app's page. Two servers may use one address, and need not list it. A host keeps pages by
   * their addresses, so a server's must not depend on which others have started.
   */
  pageOf(upstream: Upstream, uri: string): string {
    return this.#prefixes ? uri.replace("ui://", `ui://toolsift+${this.schemeOf(upstream)}/`) : uri;
  }

  /** One server's items by the host's names for them. */
  of(upstream: Upstream, items: readonly Fields[]): Map<string, Tool> {
    const [prefix, named] = [this.prefixOf(upstream), items.filter(isTool)];
    return prefix ? withPrefix(prefix, named, MAX_NAME_LENGTH) : new Map(named.map((item) => [item.name, item]));
  }

  /** What a log calls a tool's server. A lone command is mostly `npx` or `uvx`, so its own name is better. */
  serverOf(tool: string): string | undefined {
    const upstream = this.ownerOf(tool);
    return this.#prefixes
      ? upstream?.name
      : safeName(upstream?.link?.client.getServerVersion()?.name ?? upstream?.name);
  }

  /** The server whose prefix the name has, whether or not that server lists such an item. */
  ownerOf(name: string): Upstream | undefined {
    return this.#upstreams.find((upstream) => !this.#prefixes || name.startsWith(`${this.prefixOf(upstream)}__`));
  }
}
