import { dispose } from "../host/dispose.js";
import { checkOptions, mustBe } from "../host/options.js";
import { reporter } from "../host/report.js";
import { cachePointOf, type NestedTools, type ToolList } from "../host/tools.js";
import { IN_BACKGROUND } from "./background.js";
import type { Catalog, Question } from "./catalog.js";
import { createChooser } from "./choose.js";
import { createEmbedder, embedderSettings } from "./embedder.js";
import { idOf, readEntries } from "./entries.js";
import { copyHints } from "./hints.js";
import { LivingCatalog } from "./living-catalog.js";
import {
  checkIndexOptions,
  checkSelectOptions,
  checkUpdateOptions,
  RANK_OPTIONS,
  SELECT_OPTIONS,
  snapshotBytes,
} from "./options.js";
import { checkIds } from "./patterns.js";
import { type Consulted, rankWithPicks, withPicks } from "./picks.js";
import { checkQuery, type QueryText, readQuery } from "./query.js";
import { onlyOne, readRuns } from "./runs.js";
import { AMONG, COMPANIONS_AMONG, REQUIRED_AMONG, UNMATCHED_AMONG } from "./search/among.js";
import { createSearchTool } from "./search/search-tool.js";
import { createToolFilter, type Selector } from "./tool-filter.js";
import type { RankOptions, SelectOptions, ToolIndex, ToolIndexOptions, ToolQuery, ToolSelection } from "./types.js";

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
  const living = new LivingCatalog<Tool>(embedder, entriesOf, declared, report, background);
  await living.update(tools, { signal, onProgress }, seed);
  let cachePoint = cachePointOf(tools);

  function ask(query: ToolQuery): Promise<Question> {
    checkQuery(query);
    return living.ask(readQuery(query, runContextKey));
  }

  function checkNames({ never, only, always, previous }: SelectOptions<Tool>): void {
    living.checkNames({ never, only, always, previous });
  }

  async function askToSelect(query: QueryText, options: SelectOptions<Tool>): Promise<Consulted> {
    const question = await living.askByClause(query);
    return chooser ? withPicks(chooser, living.catalog, question, options) : question;
  }

  function rank(catalog: () => Catalog<Tool>, question: Question, options: RankOptions<Tool>) {
    return chooser ? rankWithPicks(chooser, catalog, question, options) : catalog().rank(question, options);
  }

  function select(question: Consulted, options: SelectOptions<Tool>): ToolSelection<Tool> {
    checkNames(options);
    const [selection, crowdedOut] = living.catalog.select(question, options);
    if (crowdedOut > 0) report(new Error("toolsift: some tools in always were left out. Raise limit or maxTokens"));
    if (question.hasChooserFailed) selection.degraded = "chooser";
    if (cachePoint && selection.tools.length > 0) selection.tools.push(cachePoint);
    return selection;
  }

  const selector: Omit<Selector<Tool>, "ask"> = {
    catalog: () => living.catalog,
    revision: () => living.revision,
    idOf: (tool, name) => idOf(tool, name, { id }),
    read: (query, agent) => readQuery(query, runContextKey, agent),
    select,
    report,
  };

  const index: ToolIndex<Tool> = {
    get tools() {
      return living.catalog.tools;
    },

    async rank(query, options = {}) {
      checkSelectOptions(options, RANK_OPTIONS);
      const { [AMONG]: listed } = options as { [AMONG]?: readonly unknown[] };
      if (listed) {
        const text = readQuery(query, runContextKey);
        return living.askAmong(listed, text, (catalog, question) => rank(() => catalog, question, options));
      }
      const question = await ask(query);
      checkNames(options);
      return rank(() => living.catalog, question, options);
    },

    async select(query, options = {}) {
      checkSelectOptions(options, SELECT_OPTIONS);
      checkQuery(query);
      return select(await askToSelect(readQuery(query, runContextKey, options.agent), options), options);
    },

    toolFilter(options = {}) {
      checkSelectOptions(options, SELECT_OPTIONS);
      const rules = { ...options };
      return createToolFilter({ ...selector, ask: (query) => askToSelect(query, rules) }, rules);
    },

    searchTool: (options = {}) =>
      createSearchTool({ catalog: () => living.catalog, checkNames, rank: index.rank }, options),

    async update(tools, options = {}) {
      checkUpdateOptions(options);
      await living.update(tools, options);
      cachePoint = cachePointOf(tools);
    },

    async learn(query, usedIds) {
      checkIds("usedIds", usedIds);
      const { text, context, vector, contextVector } = await ask(query);
      const { core, finder } = living.catalog;
      living.checkNames({ learn: usedIds });
      const slots = new Set(usedIds.flatMap((id) => finder.lookUp(id) ?? onlyOne(finder.named(id))));
      if (text) core.learn(text, context, vector, contextVector, Uint32Array.from(slots));
      living.revision++;
    },

    async learnFrom(runs) {
      const { core, finder } = living.catalog;
      const named = readRuns(runs, finder, report);
      for (const run of named) core.learnFrom(Uint32Array.from(run.flatMap((name) => onlyOne(finder.named(name)))));
      living.checkNames({ learnFrom: named.flat() });
      living.revision++;
    },

    snapshot(options = {}) {
      checkOptions(options, ["learned"]);
      const { learned = false } = options;
      if (typeof learned !== "boolean") throw mustBe("learned", "a boolean", learned);
      return living.catalog.core.snapshot(model, learned);
    },

    [AMONG]: true,
    [COMPANIONS_AMONG]: living.companionsAmong.bind(living),
    [REQUIRED_AMONG]: living.requiredAmong.bind(living),
    [UNMATCHED_AMONG]: living.unmatchedAmong.bind(living),
    [dispose]: () => living.dispose(),
  } as ToolIndex<Tool>;
  return index;
}
