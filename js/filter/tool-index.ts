import { dispose } from "../host/dispose.js";
import { checkOptions, mustBe } from "../host/options.js";
import { reporter } from "../host/report.js";
import { cachePointOf, type NestedTools, property, type ToolList } from "../host/tools.js";
import { IN_BACKGROUND } from "./background.js";
import type { Catalog, Question } from "./catalog.js";
import { CatalogStore } from "./catalog-store.js";
import { createChooser } from "./choose.js";
import { createEmbedder, embedderSettings } from "./embedder.js";
import { idOf, readEntries } from "./entries.js";
import { copyHints } from "./hints.js";
import {
  checkIndexOptions,
  checkQuery,
  checkSelectOptions,
  checkUpdateOptions,
  RANK_OPTIONS,
  SELECT_OPTIONS,
  snapshotBytes,
} from "./options.js";
import { checkIds } from "./patterns.js";
import { type QuestionWithPicks, rankWithPicks, withPicks } from "./picks.js";
import { type QueryText, readQuery } from "./query.js";
import { onlyOne, readRuns } from "./runs.js";
import { AMONG, COMPANIONS_AMONG, REQUIRED_AMONG, UNMATCHED_AMONG } from "./search/among.js";
import { createSearchTool } from "./search/search-tool.js";
import { createToolFilter, type Selector } from "./tool-filter.js";
import type { RankOptions, SelectOptions, ToolIndex, ToolIndexOptions, ToolQuery, ToolSelection } from "./types.js";

const NOTHING_TO_MATCH =
  "toolsift: the query has no task and no profile. Pass text, or { agent } with a role, goal, backstory or instructions";

/**
 * Indexes a catalog of tools, to choose among them by keywords and, given `embed`, by meaning too.
 *
 * @example
 * const index = await createToolIndex(await client.listTools());
 * const { tools } = await index.select("rename the draft and mail it to Ana", { always: ["ask_user"] });
 */
export function createToolIndex(tools: readonly never[], options?: ToolIndexOptions): Promise<ToolIndex>;
export function createToolIndex<Tool>(
  tools: NestedTools<Tool>,
  options?: ToolIndexOptions<NoInfer<Tool>>,
): Promise<ToolIndex<Tool>>;
export function createToolIndex<Tools extends Readonly<Record<string, object>> & { tools?: never }>(
  tools: Tools,
  options?: ToolIndexOptions<NoInfer<Tools[keyof Tools]>>,
): Promise<ToolIndex<Tools[keyof Tools], keyof Tools & string>>;
export function createToolIndex<Tool>(
  tools: ToolList<Tool>,
  options?: ToolIndexOptions<NoInfer<Tool>>,
): Promise<ToolIndex<Tool>>;
export async function createToolIndex<Tool>(
  tools: ToolList<Tool>,
  options: ToolIndexOptions<NoInfer<Tool>> = {},
): Promise<ToolIndex<Tool>> {
  checkIndexOptions(options);
  const { embed, model, id, countTokens, describeServer, runContextKey = "query", signal, onProgress } = options;
  const settings = embedderSettings(options, 64);
  const bytes = snapshotBytes(options.snapshot);
  const report = reporter(options.onError);
  const entriesOf = (list: ToolList<Tool>) => readEntries(list, { id, countTokens, describeServer }, report);

  const embedder = embed && createEmbedder(embed, settings, report);
  const chooser = options.choose && createChooser(options.choose, options, settings.cooldownMs, report);
  const declared = { requires: { ...options.requires }, hints: copyHints(options.hints) };
  const seed = bytes && { bytes, model };
  const background = IN_BACKGROUND in options ? { seed, onProgress } : undefined;
  const store = new CatalogStore<Tool>(embedder, entriesOf, declared, report, background);
  await store.update(tools, { signal, onProgress }, seed);
  let cachePoint = cachePointOf(tools);

  function ask(query: ToolQuery): Promise<Question> {
    checkQuery(query);
    return store.ask(readQuery(query, runContextKey));
  }

  function checkNames({ never, only, always, previous }: SelectOptions<Tool>): void {
    store.checkNames({ never, only, always, previous });
  }

  async function askToSelect(query: QueryText, options: SelectOptions<Tool>): Promise<QuestionWithPicks> {
    const question = await store.askByClause(query);
    return chooser ? withPicks(chooser, store.catalog, question, options) : question;
  }

  function rank(catalog: () => Catalog<Tool>, question: Question, options: RankOptions<Tool>) {
    return chooser ? rankWithPicks(chooser, catalog, question, options) : catalog().rank(question, options);
  }

  function select(question: QuestionWithPicks, options: SelectOptions<Tool>): ToolSelection<Tool> {
    checkNames(options);
    const [selection, crowdedOut] = store.catalog.select(question, options);
    if (crowdedOut > 0) report(new Error("toolsift: some tools in always were left out. Raise limit or maxTokens"));
    if (question.hasChooserFailed) selection.degraded = "chooser";
    if (cachePoint && selection.tools.length > 0) selection.tools.push(cachePoint);
    return selection;
  }

  const selector: Omit<Selector<Tool>, "ask"> = {
    catalog: () => store.catalog,
    revision: () => store.revision,
    idOf: (tool, name) => idOf(tool, name, { id }),
    read: (query, agent) => readQuery(query, runContextKey, agent),
    select,
    report,
  };

  const index: ToolIndex<Tool> = {
    get tools() {
      return store.catalog.tools;
    },

    async rank(query, options = {}) {
      checkSelectOptions(options, RANK_OPTIONS);
      const { [AMONG]: listed } = options as { [AMONG]?: readonly unknown[] };
      if (listed) {
        const text = readQuery(query, runContextKey);
        return store.askAmong(listed, text, (catalog, question) => rank(() => catalog, question, options));
      }
      const question = await ask(query);
      checkNames(options);
      return rank(() => store.catalog, question, options);
    },

    async select(query, options = {}) {
      checkSelectOptions(options, SELECT_OPTIONS);
      checkQuery(query);
      const read = readQuery(query, runContextKey, options.agent);
      const isContext = typeof query === "object" && query !== null && property(query, "length") === undefined;
      if (isContext && !read.text) report(new Error(NOTHING_TO_MATCH));
      return select(await askToSelect(read, options), options);
    },

    toolFilter(options = {}) {
      checkSelectOptions(options, SELECT_OPTIONS);
      const rules = { ...options };
      return createToolFilter({ ...selector, ask: (query) => askToSelect(query, rules) }, rules);
    },

    searchTool: (options = {}) =>
      createSearchTool({ catalog: () => store.catalog, checkNames, rank: index.rank }, options),

    async update(tools, options = {}) {
      checkUpdateOptions(options);
      await store.update(tools, options);
      cachePoint = cachePointOf(tools);
    },

    async learn(query, usedIds) {
      checkIds("usedIds", usedIds);
      const { text, context, vector, contextVector } = await ask(query);
      const { core, finder } = store.catalog;
      store.checkNames({ learn: usedIds });
      const slots = new Set(usedIds.flatMap((id) => finder.lookUp(id) ?? onlyOne(finder.named(id))));
      if (text) core.learn(text, context, vector, contextVector, Uint32Array.from(slots));
      store.revision++;
    },

    async learnFrom(runs) {
      const { core, finder } = store.catalog;
      const named = readRuns(runs, finder, report);
      for (const run of named) core.learnFrom(Uint32Array.from(run.flatMap((name) => onlyOne(finder.named(name)))));
      store.checkNames({ learnFrom: named.flat() });
      store.revision++;
    },

    snapshot(options = {}) {
      checkOptions(options, ["learned"]);
      const { learned = false } = options;
      if (typeof learned !== "boolean") throw mustBe("learned", "a boolean", learned);
      return store.catalog.core.snapshot(model, learned);
    },

    [AMONG]: true,
    [COMPANIONS_AMONG]: store.companionsAmong.bind(store),
    [REQUIRED_AMONG]: store.requiredAmong.bind(store),
    [UNMATCHED_AMONG]: store.unmatchedAmong.bind(store),
    [dispose]: () => store.dispose(),
  } as ToolIndex<Tool>;
  return index;
}
