import { Tape } from "../core/tape.js";
import type { Recorder } from "../generated/record.js";
import type { PlanEntry } from "../generated/types.js";
import { Lru } from "../host/lru.js";
import type { OnError } from "../host/report.js";
import { asJsonSchema } from "../host/schemas.js";
import { property, readTools, type ToolList } from "../host/tools.js";
import { schemaBudget } from "./budgets.js";

/** How many of the views' tools the fingerprinter's own `plan`, `record` and `validate` remember. */
const MAX_LATEST_TOOLS = 4096;

/** Where a call's schema comes from: the fingerprinter's own tools, or a server's list. A listed tool has an `id`. */
export interface Source {
  isListed: boolean;
  id?: number | undefined;
}

/** A list's tools of one name. The core reads them only at their first call, since most tools are never called. */
interface ListedTools {
  name: string;
  tools: unknown[];
  id?: number | undefined;
}

const OWN: Source = { isListed: false };

/** The tools that a fingerprinter knows: its own, and those of its views, which never replace its own. */
export class KnownTools {
  readonly #recorder: Recorder;
  readonly #report: OnError;
  readonly #latest = new Lru<string, ListedTools>(MAX_LATEST_TOOLS);
  /** The core evicts a tool only when it loads another, so it certainly still has the last one. */
  #loadedLast: ListedTools | undefined;
  readonly #hasRules: boolean;
  /** Listed tools that the rules are yet to be checked against. That waits for a call, when most tools are known. */
  readonly #unreviewed = new Set<string>();
  #hasWholeList = false;

  constructor(recorder: Recorder, report: OnError, hasRules: boolean) {
    this.#recorder = recorder;
    this.#report = report;
    this.#hasRules = hasRules;
  }

  add(tools: ToolList<unknown>, replaceAll: boolean): void {
    const problems = send(tools, (bytes) => {
      this.#recorder.reviewRules(bytes, replaceAll);
      return this.#recorder.addTools(bytes, replaceAll);
    });
    if (replaceAll) this.#latest.clear();
    this.#reportAll(problems);
    this.reportRuleProblems();
  }

  /** Takes a view's list, and returns what gives the source of each of that view's calls. */
  list(tools: readonly { name: string }[], isWhole: boolean): (toolName: string) => Source {
    this.#hasWholeList ||= isWhole;
    const byName = new Map<string, ListedTools>();
    for (const tool of tools) {
      const listed = byName.get(tool.name) ?? { name: tool.name, tools: [] };
      listed.tools.push(tool);
      byName.set(tool.name, listed);
      const isNew = this.#hasRules && !this.#latest.get(tool.name);
      if (isNew && this.#unreviewed.size < MAX_LATEST_TOOLS) this.#unreviewed.add(tool.name);
      this.#latest.set(tool.name, listed);
    }
    return (toolName) => ({ isListed: true, id: this.#load(byName.get(toolName)) });
  }

  /** For a direct call of `record`: the fingerprinter's own tool, or else a listed one, which may mark a secret. */
  sourceOf(toolName: string): Source {
    const listed = this.#latest.get(toolName);
    return listed && !this.#recorder.owns(toolName) ? { isListed: true, id: this.#load(listed) } : OWN;
  }

  /** Has the core read a tool that was listed, even if no view has recorded a call of it. */
  loadListed(toolName: string): void {
    this.#load(this.#latest.get(toolName));
  }

  plan(): PlanEntry[] {
    const listed = [...this.#latest.values()].filter(({ name }) => !this.#recorder.owns(name));
    const entries = send(
      listed.flatMap(({ tools }) => tools),
      (bytes) => {
        this.#recorder.reviewRules(bytes, true);
        return this.#recorder.plan(bytes);
      },
    );
    this.reportRuleProblems();
    return entries;
  }

  reportRuleProblems(): void {
    if (this.#hasRules) this.#reportAll(this.#recorder.takeRuleProblems());
  }

  #reviewRules(): void {
    const tools = [...this.#unreviewed].flatMap((name) => this.#latest.get(name)?.tools ?? []);
    this.#unreviewed.clear();
    send(tools, (bytes) => this.#recorder.reviewRules(bytes, this.#hasWholeList));
  }

  #load(listed: ListedTools | undefined): number | undefined {
    if (!listed) return undefined;
    if (this.#unreviewed.size > 0) this.#reviewRules();
    const isLoaded =
      listed.id !== undefined && (listed === this.#loadedLast || this.#recorder.touchListed(listed.name, listed.id));
    const added = isLoaded
      ? undefined
      : send(listed.tools, (bytes) => {
          this.#recorder.reviewRules(bytes, false);
          return this.#recorder.addListed(bytes);
        });
    this.#loadedLast = listed;
    if (added) {
      listed.id = added.id;
      this.#reportAll(added.problems);
    }
    return listed.id;
  }

  #reportAll(problems: string[]): void {
    for (const problem of problems) this.#report(new Error(`toolsift: ${problem}`));
  }
}

function send<Result>(tools: ToolList<unknown>, read: (bytes: Uint8Array) => Result): Result {
  const definitions = readTools(tools).map(({ tool, definition: { name, description, inputSchema } }) => ({
    name,
    description,
    inputSchema,
    outputSchema: asJsonSchema(property(tool, "outputSchema")),
  }));
  return Tape.send((tape) => {
    tape.array(definitions.length);
    for (const definition of definitions) tape.schemas(definition, schemaBudget());
  }, read);
}
