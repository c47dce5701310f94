// A log's own text on the page, and the button that hides it.

import { counted } from "../../js/shared/wording.js";
import { type Child, fill, h } from "../ui/dom.js";
import { button, icon } from "../ui/parts.js";
import type { Run } from "../worker/text.js";

/** The style sheet hides whatever has this class, so text that is drawn later is hidden too. */
export const QUOTED = "quoted";

const HIDDEN_SETTING = "textIsHidden";

/** How much of a long, unmarked stretch of text shows at each end. */
interface Room {
  lines: number;
  characters: number;
}

const NONE: Room = { lines: 0, characters: 0 };
const CONTEXT: Room = { lines: 2, characters: 100 };
const EXCERPT: Room = { lines: 6, characters: 360 };
/** Shorter text is not folded, since the fold's button would take as much room. */
const MIN_FOLDED = 60;

const TAGS = { added: "ins", removed: "del", error: "mark" } as const;

/** Hides all arguments, answers and session names. A reload of the tab leaves them hidden. */
export function hideTextButton(): HTMLElement {
  const label = h("span", { class: "label" });
  const element = button([icon("eye"), label], () => set(!document.documentElement.hasAttribute("data-hides-text")));
  function set(isHidden: boolean): void {
    document.documentElement.toggleAttribute("data-hides-text", isHidden);
    label.textContent = element.ariaLabel = isHidden ? "Show text" : "Hide text";
    withStorage((storage) => (isHidden ? storage.setItem(HIDDEN_SETTING, "yes") : storage.removeItem(HIDDEN_SETTING)));
  }
  element.className = "quiet hide-text";
  element.title = "Arguments, results and session names";
  set(withStorage((storage) => storage.getItem(HIDDEN_SETTING)) === "yes");
  return element;
}

/** A browser that blocks cookies refuses storage too. */
function withStorage<Result>(use: (storage: Storage) => Result): Result | undefined {
  try {
    return use(sessionStorage);
  } catch {
    return undefined;
  }
}

/** A text with its marked runs in sight. The rest is folded where it is long. */
export function excerpt(runs: Run[]): HTMLElement {
  const element = h("div", { class: `excerpt code ${QUOTED}`, tabindex: -1 });
  function draw(isWhole: boolean): void {
    const drawRun = ({ text, mark }: Run, at: number): Child => {
      const isMain = mark !== undefined || runs.length === 1;
      const head = isMain ? EXCERPT : at > 0 ? CONTEXT : NONE;
      const tail = !isMain && at < runs.length - 1 ? CONTEXT : NONE;
      const content = isWhole ? visible(text) : folded(text, head, tail, unfold);
      return mark ? h(TAGS[mark], {}, content) : content;
    };
    fill(element, runs.some(({ text }) => text) ? runs.map(drawRun) : h("span", { class: "hint" }, "Empty"));
  }
  function unfold(): void {
    draw(true);
    element.focus({ preventScroll: true });
  }
  draw(false);
  return element;
}

function folded(text: string, head: Room, tail: Room, unfold: () => void): Child {
  const characters = [...text];
  const [from, to] = [fitting(characters, head), characters.length - fitting(characters.toReversed(), tail)];
  if (to - from < MIN_FOLDED) return visible(text);
  const fold = button(`… ${counted(to - from, "character")}`, unfold, "fold");
  return [visible(characters.slice(0, from).join("")), fold, visible(characters.slice(to).join(""))];
}

function fitting(characters: string[], room: Room): number {
  const start = characters.slice(0, room.characters);
  const lineEnds = start.flatMap((character, at) => (character === "\n" ? [at] : []));
  return lineEnds[room.lines - 1] ?? start.length;
}

/** Control codes would be invisible, or reverse the text's direction. */
function visible(text: string): string {
  const escaped = (code: string) => `\\u${code.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return text.replace(/(?![\t\n]|\r\n)[\p{Cc}\p{Bidi_Control}]/gu, escaped);
}
