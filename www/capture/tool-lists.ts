import { watchRequests } from "./devtools.js";
import { type Entry, keyOf, resultsIn } from "./entry.js";

interface Server {
  name: string;
  tools: Map<unknown, unknown>;
  /** Whether its last page had a `nextCursor`. */
  hasMore: boolean;
}

const asksForTools = ({ request }: Entry): boolean => /"tools\\?\/list"/.test(request?.postData?.text ?? "");
const asksForName = ({ request }: Entry): boolean => /"initialize"/.test(request?.postData?.text ?? "");

/** Reports the tools that the inspected page has fetched: one server's list, or several lists by server. */
export function watchToolLists(onList: (list: object) => void): void {
  const seen = new Map<string, Entry>();
  const watch = watchRequests(onEntry, (entry) => asksForTools(entry) || asksForName(entry));

  function onEntry(entry: Entry): void {
    const entries = [...seen.set(keyOf(entry), entry).values()];
    const { servers, pages } = serversIn(entries);
    // Over HTTP+SSE, a list comes later, on a stream that stays open.
    watch.awaitReplies(entries.filter(asksForTools).length > pages);
    const lists = new Map<string, unknown[]>();
    for (const { name, tools } of servers) {
      if (tools.size > 0) lists.set(lists.has(name) ? `${name} ${lists.size + 1}` : name, [...tools.values()]);
    }
    if (lists.size > 0) onList(lists.size > 1 ? Object.fromEntries(lists) : { tools: [...lists.values()][0] });
  }
}

/** Each server's latest list with its pages joined, and the number of pages that came. */
function serversIn(entries: Entry[]): { servers: Server[]; pages: number } {
  const servers = new Map<string, Server>();
  let pages = 0;
  for (const entry of entries) {
    const { host, pathname } = new URL(entry.request?.url ?? "", location.href);
    // A path may hold a key, so a server that gives no name goes by its host.
    const server = servers.get(host + pathname) ?? { name: host, tools: new Map(), hasMore: false };
    servers.set(host + pathname, server);
    for (const { serverInfo, tools, nextCursor } of resultsIn(entry)) {
      if (typeof serverInfo?.name === "string") server.name = serverInfo.name;
      if (!Array.isArray(tools)) continue;
      if (!server.hasMore) server.tools.clear();
      for (const tool of tools) server.tools.set(tool?.name, tool);
      server.hasMore = Boolean(nextCursor);
      pages++;
    }
  }
  return { servers: [...servers.values()], pages };
}
