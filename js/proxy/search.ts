import { createToolIndex, type ToolIndex } from "toolsift";
import { IN_BACKGROUND } from "../filter/background.js";
import { AMONG, COMPANIONS_AMONG, type KnowsCompanions } from "../filter/search/among.js";
import { aboutServer } from "../mcp/clients/about.js";
import type { SearchOptions } from "../mcp/index.js";
import { isForModel } from "../mcp/steps/search/tools.js";
import type { Tool } from "../mcp/wire/tools.js";
import { messageOf } from "../shared/wording.js";
import { embedderOf } from "./embedder.js";
import type { Hub } from "./hub.js";
import type { Source } from "./settings/types.js";
import type { ProxyOptions } from "./types.js";
import type { Upstream } from "./upstreams/upstream.js";

/** No search waits for a batch, so a model on a laptop's processor may take its time. */
const EMBEDDING = { timeoutMs: 120_000, batchSize: 32 };
/** Each save writes all the vectors. */
const SAVE_EVERY_MS = 5000;

/** The library's search mode, over whatever tools the servers have now. Their vectors are cached by `source`. */
export function searchOptionsOf(hub: Hub, options: ProxyOptions, source?: Source): SearchOptions {
  const current = indexOf(hub, options, source);
  const index = {
    [AMONG]: true,
    tools: [],
    // The index holds exactly the tools that the host is offered, so the list to search among can be ignored.
    rank: async (query: string, { [AMONG]: _listed, ...limits }: { [AMONG]?: unknown }) =>
      (await current()).rank(query, limits),
    async [COMPANIONS_AMONG](_listed: unknown, names: readonly string[]) {
      const index = (await current()) as ToolIndex<Tool> & KnowsCompanions;
      return index[COMPANIONS_AMONG](index.tools, names);
    },
    update: async () => {},
  };
  const unavailable = () => hub.upstreams.filter(({ state }) => state !== "ready").map(({ name }) => name);
  return { index, pinned: hub.tools.pinned, readOnlyCallTool: true, unavailable };
}

/** One index, which follows the servers' tools. */
function indexOf(hub: Hub, options: ProxyOptions, source: Source | undefined): () => Promise<ToolIndex<Tool>> {
  const { embedding, hints = {}, warn } = options;
  const onError = (error: Error) => warn(messageOf(error));
  const key = ["vectors", embedding?.url, embedding?.model, source];
  let index: ToolIndex<Tool> | undefined;
  let latest: Promise<ToolIndex<Tool>> | undefined;
  let hasEmbedded = false;
  const saveSoon = throttled(() => index && hub.cache.write(key, index.snapshot()));

  async function follow(): Promise<ToolIndex<Tool>> {
    const tools = hub.tools.all.filter(isForModel);
    await index?.update(tools);
    index ??= await createToolIndex(tools, {
      hints,
      describeServer: (_tool, name) => aboutUpstream(hub.names.ownerOf(name)),
      onError,
      ...(embedding && {
        ...EMBEDDING,
        [IN_BACKGROUND]: true,
        embed: embedderOf(embedding, warn),
        model: embedding.model,
        snapshot: hub.cache.read(key),
        onProgress() {
          hasEmbedded = true;
          saveSoon();
        },
      }),
    });
    // A save before a late server started has dropped its vectors from the file. The index has them now, so save again.
    if (hasEmbedded) saveSoon();
    return index;
  }

  hub.onTools = () => {
    latest = latest?.then(follow, follow) ?? follow();
    latest.catch(onError);
  };
  return () => (latest ??= follow());
}

/** Saves a little later, or as the process exits if that comes first. */
function throttled(save: () => void): () => void {
  let timer: NodeJS.Timeout | undefined;
  function saveNow(): void {
    timer = undefined;
    process.off("exit", saveNow);
    save();
  }
  return () => {
    if (timer) return;
    timer = setTimeout(saveNow, SAVE_EVERY_MS).unref();
    process.on("exit", saveNow);
  };
}

/** Its name in the settings, and what it says about itself. */
function aboutUpstream(upstream: Upstream | undefined): string | undefined {
  return upstream?.link ? `${upstream.name}\n${aboutServer(upstream.link.client)}` : upstream?.name;
}
