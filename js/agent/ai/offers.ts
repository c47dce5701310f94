// What a step of `ai` offers: the toolbox's choice, within the run's own `activeTools` and with its `toolChoice`.

import { property } from "../../host/tools.js";
import type { Sifting, StepOffer } from "../sifting.js";
import type { Toolbox } from "../toolbox.js";
import type { Run, StepOptions } from "./runs.js";
import { isModel, type RunSettings, type SentTool, withListOrModel, withTools } from "./settings.js";
import { isGateway, type Tool } from "./tools.js";

export class Offers {
  readonly #sifting: Sifting;
  readonly #toolbox: Toolbox;
  readonly #allowed: ReadonlyMap<string, Tool>;
  /** False if a tool is a gateway: the request then omits the tools behind it, and does not show which are active. */
  readonly #canReadSettings: boolean;
  #hasLimitedRuns = false;

  /** `allowed` has the search tool too. */
  constructor(sifting: Sifting, toolbox: Toolbox, allowed: ReadonlyMap<string, Tool>) {
    this.#sifting = sifting;
    this.#toolbox = toolbox;
    this.#allowed = allowed;
    this.#canReadSettings = ![...allowed.values()].some(isGateway);
  }

  /** What `prepareStep` returns, with these messages. */
  async prepare<Message>(run: Run, step: StepOptions, messages: Message[]) {
    const { model, activeTools = run.settings?.activeTools, toolChoice = run.settings?.toolChoice } = step;
    const profile = await this.#sifting.profileOf(run);
    const toolbox = this.#within(activeTools);
    const choice = await toolbox?.offer(step.messages, profile);
    const prepared = { toolOrder: this.#namesOf(choice, { activeTools, toolChoice }), messages };
    const list = () => this.#commit(run, toolbox, { ...choice, names: prepared.toolOrder }, false);
    // Later steps know the run's settings from the first, and a user's `prepareStep` may have handed them over.
    const mustRead = this.#canReadSettings && step.steps.length === 0 && !activeTools && !toolChoice;
    if (!mustRead || !isModel(model)) {
      const listed = { activeTools: list(), ...prepared };
      if (!this.#isLimited(toolbox) || !isModel(model)) return listed;
      return { ...listed, model: withTools(model, async (tools) => withSearchOf(toolbox, tools)) };
    }

    const reader = withTools(model, async (tools, toolChoice) => {
      run.settings = { activeTools: tools.map(({ name }) => name), toolChoice };
      const active = this.#within(run.settings.activeTools);
      const offer = active === toolbox ? choice : await active?.offer(step.messages, profile);
      const offered = this.#commit(run, active, { ...offer, names: this.#namesOf(offer, run.settings) }, true);
      return withSearchOf(active, tools).filter(({ name }) => offered.includes(name));
    });
    return withListOrModel(prepared, list, reader);
  }

  /** Answers the search tool from the run's own tools. */
  async answerSearch({ offer }: Run, input: unknown): Promise<string> {
    // A run that is not recognized may be one of the limited ones, and must not learn of the other tools.
    if (!offer && this.#hasLimitedRuns) {
      this.#sifting.settings.warnOnce(
        "a search was refused, because sift cannot tell which run made it, and so which tools it may find. " +
          "Your prepareStep must return the `messages` that sift's prepareStep returns",
      );
      throw new Error("The search is not available.");
    }
    return (offer?.toolbox ?? this.#toolbox).answerSearch(input, offer?.names);
  }

  #isLimited(toolbox: Toolbox | undefined): boolean {
    return toolbox !== undefined && toolbox !== this.#toolbox;
  }

  /** The toolbox for these tools. Without the search tool there is none: the model could not get what was left out. */
  #within(activeTools: RunSettings["activeTools"]): Toolbox | undefined {
    if (!activeTools) return this.#toolbox;
    const { search } = this.#sifting;
    return search && !activeTools.includes(search.name) ? undefined : this.#toolbox.limitedTo(new Set(activeTools));
  }

  /** The chosen tools, the forced one, and any that did not come from `sift`. With no choice, every active tool. */
  #namesOf(choice: StepOffer | undefined, { activeTools, toolChoice }: RunSettings): string[] {
    const forced = property(toolChoice, "toolName");
    const active = activeTools ?? [...this.#allowed.keys()];
    const others = active.filter((name) => !choice || name === forced || !this.#allowed.has(name));
    return [...new Set([...(choice?.names ?? []), ...others])].filter((name) => !this.#toolbox.ruledOut.has(name));
  }

  /** Records the offer, for the step's calls to look up, and tells `onSelect`. */
  #commit(run: Run, toolbox: Toolbox | undefined, offer: StepOffer, hidesActiveTools: boolean): string[] {
    if (this.#isLimited(toolbox)) this.#hasLimitedRuns = true;
    run.offer = { names: offer.names, toolbox, hidesActiveTools };
    this.#sifting.announce(run, offer);
    return [...offer.names];
  }
}

/** The search tool's description names the tools that it can find, and a run may have only some. */
function withSearchOf(toolbox: Toolbox | undefined, tools: SentTool[]): SentTool[] {
  const search = toolbox?.search?.definition;
  return tools.map((tool) => (tool.name === search?.name ? { ...tool, description: search.description } : tool));
}
