import { isDeepStrictEqual } from "node:util";
import { Finder } from "../../host/finder.js";
import { DIRECT, isForModel, needsDirectCall } from "../../mcp/steps/search/tools.js";
import { fieldsOf } from "../../mcp/wire/messages.js";
import { isTool, type Tool } from "../../mcp/wire/tools.js";
import { counted } from "../../shared/wording.js";
import type { Decision, Rules } from "../rules/rules.js";
import { Unanswered, type Upstream } from "../upstreams/upstream.js";
import { hasPage, isForPage, type PageTool, withPageAt } from "./apps.js";
import type { Names } from "./names.js";
import { validItem } from "./valid.js";

/** A list is read again after this long, since not every server announces a change. */
const MAX_AGE_MS = 60_000;
/** Claude Code asks before each call of a tool that has this, whatever approvals it was started with. */
const ALWAYS_ASK = "anthropic/requiresUserInteraction";
const CHANGED =
  "Nothing was run: this tool changed when its server started, and may need another approval. Call it again.";
export const AMONG_STARTED = " of the servers that have started";

/** The lists hold patterns with `*`, for a tool's name with or without its server. */
export interface ToolChoice {
  only?: readonly string[] | undefined;
  exclude?: readonly string[] | undefined;
  exempt?: readonly string[] | undefined;
  pin?: readonly string[] | undefined;
  search?: boolean | undefined;
  /** Set if the caller prints the rules to add, so that no warning needs to point to them. */
  printsRules?: boolean | undefined;
  /** Tells the user, once for each distinct message. */
  warn(message: string): void;
}

export interface ToolRoute {
  /** As the server has it. */
  own: Tool;
  /** As the host gets it. */
  shown: Tool;
}

/** One server's list after the flags and the host's rules were applied, by the host's names for its tools. */
interface Judged {
  routes: Map<string, ToolRoute>;
  decisions: Map<string, Decision>;
}

/** Every server's tools under the host's names for them, without those that are left out. */
export class Tools {
  /** The names of the tools that `--pin` has matched so far. Search holds on to this list. */
  readonly pinned: string[] = [];
  /** The same for `--exempt`, and the tools that only an app's page calls. */
  readonly exempt = new Set<string>();
  readonly #upstreams: readonly Upstream[];
  readonly #names: Names;
  readonly #rules: Rules;
  readonly #choice: ToolChoice;
  #judged = new WeakMap<object, Judged>();
  #caughtUp: { at: number; lists: Judged[] } = { at: 0, lists: [] };

  constructor(upstreams: readonly Upstream[], names: Names, rules: Rules, choice: ToolChoice) {
    this.#upstreams = upstreams;
    this.#names = names;
    this.#rules = rules;
    this.#choice = choice;
  }

  /** A server that is down keeps its tools, so that a restart changes nothing in the model's prompt. */
  get all(): Tool[] {
    return this.#upstreams.flatMap((upstream) => Array.from(this.of(upstream).values(), ({ shown }) => shown));
  }

  /** Whether `all` is still what it was after the last `catchUp`, and that was not long ago. */
  get isCaughtUp(): boolean {
    const { at, lists } = this.#caughtUp;
    const isSame = (upstream: Upstream, position: number) => this.#judgedOf(upstream) === lists[position];
    return Date.now() - at < MAX_AGE_MS && this.#upstreams.every(isSame);
  }

  /** Waits a little for lists that have changed or grown old. */
  async catchUp(): Promise<void> {
    const ready = this.#upstreams.filter(({ state }) => state === "ready");
    await Promise.all(ready.map(({ lists }) => lists["tools/list"].current(MAX_AGE_MS)));
    this.#caughtUp = { at: Date.now(), lists: this.#upstreams.map((upstream) => this.#judgedOf(upstream)) };
  }

  of(upstream: Upstream): Map<string, ToolRoute> {
    return this.#judgedOf(upstream).routes;
  }

  /** For the tools that some rule concerns. */
  decisionsOf(upstream: Upstream): Map<string, Decision> {
    return this.#judgedOf(upstream).decisions;
  }

  /** The rules have changed. */
  judgeAgain(): void {
    this.#judged = new WeakMap();
  }

  /** The tool that the host means. It may be new, and a lone server may have tools that it does not list. */
  async find(upstream: Upstream, name: string): Promise<Tool | undefined> {
    const listed = this.of(upstream).get(name)?.shown;
    await upstream.whenReady();
    if (!this.of(upstream).has(name)) await upstream.lists["tools/list"].current(0);
    const { own, shown } = this.of(upstream).get(name) ?? {};
    // The call was approved by the tool's cached definition, so it must not run if the definition is now riskier.
    if (listed && shown && !isDeepStrictEqual(safetyOf(listed), safetyOf(shown))) throw new Unanswered(CHANGED);
    // An unlisted name is not forwarded if any tool is left out: the server may accept it as that tool's alias.
    return own ?? (this.#names.hasPrefixes || this.#isFiltered(upstream) ? undefined : { name });
  }

  /** The tools that an app's page may mean by a server's own name. The host's rules never see that name. */
  forPages(ownName: string): PageTool[] {
    return this.#upstreams.flatMap((upstream) => {
      const { routes, decisions } = this.#judgedOf(upstream);
      const [name, route] = [...routes].find(([, { own }]) => own.name === ownName) ?? [];
      if (!name || !route || !isForPage(route.own) || decisions.get(name)?.outcome === "direct") return [];
      return [...routes.values()].some(({ own }) => hasPage(own)) ? { upstream, name } : [];
    });
  }

  /** A warning for each rule or pattern that matches nothing, since a typo would silently let a tool through. */
  unmatched(): string[] {
    const started = this.#upstreams.filter(({ link }) => link);
    const rules = started.flatMap(({ name, lists }) =>
      this.#rules.unmatchedIn(name, lists["tools/list"].items.filter(isTool)),
    );
    const finders = this.#upstreams.map((upstream) => this.#finderOf(upstream));
    const among = started.length === this.#upstreams.length ? "" : AMONG_STARTED;
    const patterns = (["only", "exclude", "pin", "exempt"] as const).flatMap((option) =>
      (this.#choice[option] ?? [])
        .filter((pattern) => finders.every((finder) => finder.matching([pattern]).length === 0))
        .map((pattern) => `--${option} ${pattern} matches no tool${among}`),
    );
    return [...rules, ...patterns];
  }

  #isFiltered(upstream: Upstream): boolean {
    const isAnyLeftOut = [...this.decisionsOf(upstream).values()].some(({ outcome }) => outcome === "left out");
    return isAnyLeftOut || Boolean(this.#choice.only?.length || this.#choice.exclude?.length);
  }

  /** A name that was cut or made safe is also known by what it was. */
  #finderOf(upstream: Upstream): Finder<Tool> {
    const named = this.#names.of(upstream, upstream.lists["tools/list"].items);
    const group = this.#names.hasPrefixes ? { name: upstream.name } : undefined;
    return new Finder(Array.from(named, ([id, tool]) => ({ id, name: tool.name, tool, group })));
  }

  #judgedOf(upstream: Upstream): Judged {
    const { items } = upstream.lists["tools/list"];
    const judged = this.#judged.get(items) ?? this.#judge(upstream);
    this.#judged.set(items, judged);
    return judged;
  }

  #judge(upstream: Upstream): Judged {
    const { only, exclude = [], pin = [], exempt = [], warn } = this.#choice;
    const { items } = upstream.lists["tools/list"];
    const server = JSON.stringify(upstream.name);
    const judged: Judged = { routes: new Map(), decisions: new Map() };
    const finder = this.#finderOf(upstream);
    const [hidden, pinned] = [finder.hiddenBy({ only, never: exclude }), new Set(finder.matching(pin))];
    for (const [slot, { id: name, tool: own }] of finder.entries.entries()) {
      if (hidden[slot]) continue;
      const decision = this.#rules.decide(upstream.settings, own, name);
      if (decision.reason || decision.renamed.length > 0) judged.decisions.set(name, decision);
      const shown =
        decision.outcome !== "left out" &&
        this.#shownOf(
          name,
          withPageAt(own, (uri) => this.#names.pageOf(upstream, uri)),
          decision,
        );
      if (shown) judged.routes.set(name, { own, shown });
      if (!isForModel(own)) this.exempt.add(name);
      if (pinned.has(slot) && !this.pinned.includes(name)) this.pinned.push(name);
    }
    for (const slot of finder.matching(exempt)) this.exempt.add(finder.entries[slot]?.id ?? "");
    const awaiting = [...judged.decisions.values()].filter(({ awaitsRule }) => awaitsRule).length;
    if (awaiting > 0 && !this.#choice.printsRules) {
      warn(
        `leaving out ${counted(awaiting, "tool")} of ${server} until the host's rules cover the new names: run "toolsift tools" on this proxy's settings file for the rules to add`,
      );
    }
    if (finder.entries.length < items.length)
      warn(`a tool of ${server} is left out, because it has no name or the same name as another`);
    return judged;
  }

  #shownOf(name: string, own: Tool, { outcome, needsQuestion }: Decision): Tool | undefined {
    const marks = { ...(this.#choice.search && { [DIRECT]: true }), ...(needsQuestion && { [ALWAYS_ASK]: true }) };
    const isMarked = outcome === "direct" && Object.keys(marks).length > 0;
    const inputSchema = { ...fieldsOf(own.inputSchema), type: "object" };
    const tool = { ...own, name, inputSchema, ...(isMarked && { _meta: { ...fieldsOf(own._meta), ...marks } }) };
    return validItem("Tool", tool, this.#choice.warn);
  }
}

/** All of a tool that decides who may call it, and whether the user is asked. */
function safetyOf(tool: Tool): unknown[] {
  const { title: _title, ...hints } = fieldsOf(tool.annotations);
  return [hints, needsDirectCall(tool), isForModel(tool), isForPage(tool), fieldsOf(tool._meta)[ALWAYS_ASK]];
}
