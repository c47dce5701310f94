import type { OnError, SearchToolOptions, ToolIndex } from "toolsift";
import { dispose } from "../../host/dispose.js";
import { checkCallbacks, checkOptions } from "../../host/options.js";
import type { McpTool } from "../types.js";
import type { Follower } from "./follower.js";

/** A tool index that updates itself when a client's tools change. */
export interface ClientIndex<Tool = McpTool> extends ToolIndex<Tool> {
  /** Lists the tools again, for a server that does not announce its changes. */
  refresh(): Promise<void>;
  /** Stops the updates. The index keeps the tools that it has, and the client stays connected. */
  close(): Promise<void>;
}

/** What an index follows: one client, or several. */
export type Followed = Pick<Follower<unknown>, "whenCurrent" | "refresh" | "close"> & {
  /** The servers that a search should name as down. */
  readonly down?: string[];
};

/** The same index, with queries that first wait for the list to be current. */
export function following<Tool>(index: ToolIndex<Tool>, followed: Followed, onError: OnError): ClientIndex<Tool> {
  function whenCurrent<Args extends unknown[], Result>(method: (...args: Args) => Promise<Result>) {
    return async (...args: Args): Promise<Result> => {
      await followed.whenCurrent();
      return method(...args);
    };
  }

  function searchTool(options: SearchToolOptions<Tool> = {}) {
    checkOptions(options);
    checkCallbacks({ unavailable: options.unavailable });
    const unavailable = whenCurrent(async () => [...(followed.down ?? []), ...((await options.unavailable?.()) ?? [])]);
    return index.searchTool({ ...options, unavailable });
  }

  // Copied by descriptors, which keeps `tools` a getter.
  const copy = Object.defineProperties({}, Object.getOwnPropertyDescriptors(index)) as ToolIndex<Tool>;
  return Object.assign(copy, {
    rank: whenCurrent(index.rank),
    select: whenCurrent(index.select),
    toolFilter: (...args: Parameters<typeof index.toolFilter>) => whenCurrent(index.toolFilter(...args)),
    searchTool,
    refresh: () => followed.refresh(),
    close: () => followed.close(),
    [dispose](): void {
      followed
        .close()
        .catch((cause) => onError(new Error("toolsift: unsubscribing from tool changes failed", { cause })));
      index[dispose]();
    },
  });
}
