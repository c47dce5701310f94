import { type Child, fill, h } from "../ui/dom.js";
import { empty } from "../ui/parts.js";
import type { ScopeRow } from "../worker/timeline.js";
import type { Outcome } from "../worker/trace.js";
import { type CallActions, callDetail, scopeDetail } from "./call.js";
import type { Session } from "./session.js";

/** How long a call waits for its text, so that a small log's calls are drawn only once. */
const TEXT_WAIT_MS = 150;

export interface CallPane {
  element: HTMLElement;
  showCall(index: number, against?: number): Promise<void>;
  showScope(row: ScopeRow): void;
  clear(): void;
  /** In a live trace, a reply may come long after its call. */
  refresh(): Promise<void>;
}

/** Shows what was chosen last, however long the text of an earlier choice takes to come. */
export function callPane(session: Session, actions: CallActions): CallPane {
  const element = h("div", { class: "pane stack", role: "group", "aria-label": "The chosen call", tabindex: 0 });
  let chosen: { index: number; against?: number; outcome?: Outcome } | undefined;

  function draw(content: Child): void {
    const hadFocus = element.contains(document.activeElement);
    fill(element, content);
    element.scrollTop = 0;
    if (hadFocus) element.focus();
  }

  function show(content: Child): void {
    chosen = undefined;
    draw(content);
  }

  async function showCall(index: number, against?: number): Promise<void> {
    const choice: typeof chosen = { index, against };
    chosen = choice;
    const [detail, text] = [session.ask("detail", index, against), session.ask("text", index, against)];
    const call = await detail;
    choice.outcome = call?.outcome;
    const drawWith = (read: Parameters<typeof callDetail>[1]) =>
      chosen === choice && draw(call && callDetail(call, read, actions));
    const timer = setTimeout(drawWith, TEXT_WAIT_MS, "reading");
    drawWith(await text.finally(() => clearTimeout(timer)));
  }

  return {
    element,
    showCall,
    showScope: (row) => show(scopeDetail(row)),
    clear: () => show(empty("Choose a call to see its arguments.")),
    async refresh() {
      const choice = chosen;
      if (choice?.outcome !== "unanswered") return;
      const call = await session.ask("detail", choice.index);
      if (chosen === choice && call?.outcome !== choice.outcome) await showCall(choice.index, choice.against);
    },
  };
}
