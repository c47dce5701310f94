// When the host's model is asked, and what its picks do to a selection and to a ranking.

import type { Catalog, Question } from "./catalog.js";
import type { Chooser } from "./choose.js";
import type { RankOptions, SelectOptions, ToolMatch } from "./types.js";

/** A ranking is weak if its first three matches all are. */
const LEADING_MATCHES = 3;

export interface QuestionWithPicks extends Question {
  hasChooserFailed?: boolean;
}

/** The question with the model's picks, if a selection for it would be in doubt. */
export async function withPicks<Tool>(
  chooser: Chooser,
  catalog: Catalog<Tool>,
  question: Question,
  options: SelectOptions<Tool>,
): Promise<QuestionWithPicks> {
  if (!chooser.isAlwaysAsked && !catalog.select(question, options)[0].degraded) return question;
  const picks = await pick(chooser, catalog, question, options);
  // `isDegraded` stops a per-tool filter from caching the selection. If the embedder failed too, `degraded` names it.
  return picks ? { ...question, picks } : { ...question, isDegraded: true, hasChooserFailed: !question.isDegraded };
}

/** The matches, led by the model's picks if they are weak. `current` gives the catalog, which an update may replace. */
export async function rankWithPicks<Tool>(
  chooser: Chooser,
  current: () => Catalog<Tool>,
  question: Question,
  options: RankOptions<Tool>,
): Promise<ToolMatch<Tool>[]> {
  const leading = current().rank(question, { ...options, limit: LEADING_MATCHES });
  const isWanted = chooser.isAlwaysAsked || question.isDegraded || leading.every(({ weak }) => weak);
  const picks = (isWanted && (await pick(chooser, current(), question, options))) || [];
  const catalog = current();
  const matches = catalog.rank(question, options);
  if (picks.length === 0) return matches;
  const hidden = catalog.finder.hiddenBy(options);
  const slots = catalog.finder.exactly(picks).filter((slot) => !hidden[slot]);
  const picked = slots.map((slot): ToolMatch<Tool> => {
    const { id, name, tool } = catalog.entry(slot);
    const { terms = [], cosine } = matches.find((match) => match.id === id) ?? {};
    return { id, name, tool, score: 1, terms, ...(cosine !== undefined && { cosine }) };
  });
  return [...picked, ...matches.filter(({ id }) => !picks.includes(id))].slice(0, options.limit);
}

/** The model is shown only what `never` and `only` leave. */
async function pick<Tool>(
  chooser: Chooser,
  catalog: Catalog<Tool>,
  question: Question,
  { never, only }: RankOptions<Tool>,
): Promise<string[] | undefined> {
  const rules = { ...(never && { never }), ...(only && { only }) };
  const hidden = catalog.finder.hiddenBy(rules);
  const tools = catalog.entries.filter((_, slot) => !hidden[slot]);
  if (!question.text || tools.length === 0) return [];
  function best() {
    const slots = catalog.finder.exactly(catalog.rank(question, rules).map(({ id }) => id));
    return slots.filter((slot) => !hidden[slot]).map((slot) => catalog.entry(slot));
  }
  return chooser.pick(question, tools, best);
}
