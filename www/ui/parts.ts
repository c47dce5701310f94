import { figure } from "../../js/shared/wording.js";
import { type Child, fill, h, styled, svg } from "./dom.js";

/** Each has its own outline, so that none relies on its colour. */
const ICONS = {
  ok: "M3 8.5l3.2 3.2L13 4.5",
  failed: "M4 4l8 8M12 4l-8 8",
  unanswered: "M3 8h.1M8 8h.1M13 8h.1",
  cancelled: "M3 8h10",
  info: "M8 1.5a6.5 6.5 0 100 13 6.5 6.5 0 000-13zM8 7.5v4M8 5v.1",
  warning: "M8 1.8L15 14H1zM8 6.5v3M8 11.7v.1",
  critical: "M5.3 1.5h5.4l3.8 3.8v5.4l-3.8 3.8H5.3l-3.8-3.8V5.3zM8 4.8v4M8 11.2v.1",
  eye: "M1 8s2.5-4.8 7-4.8S15 8 15 8s-2.5 4.8-7 4.8S1 8 1 8zM8 6.2a1.8 1.8 0 100 3.6 1.8 1.8 0 000-3.6z",
  theme: "M8 1.5a6.5 6.5 0 100 13 6.5 6.5 0 000-13zv13M10 2v12M12 3v10",
};

export function icon(name: keyof typeof ICONS): SVGElement {
  return svg(
    "svg",
    { class: `icon ${name}`, viewBox: "0 0 16 16", "aria-hidden": "true" },
    svg("path", { d: ICONS[name] }),
  );
}

export function button(label: Child, onClick: () => void, style = ""): HTMLButtonElement {
  const element = h("button", { type: "button", class: style }, label);
  element.addEventListener("click", onClick);
  return element;
}

/** A button that asks for files, or for a folder and all the files in it. */
export function filePicker(
  label: string,
  onPick: (files: File[]) => void,
  { multiple = false, folder = false, style = "" },
): Child {
  const input = h("input", { type: "file", multiple, webkitdirectory: folder, hidden: true });
  input.addEventListener("change", () => {
    onPick([...(input.files ?? [])]);
    // Lets the same file be picked again after it has changed.
    input.value = "";
  });
  return [button(label, () => input.click(), style), input];
}

/** Keeps what is typed away from the browser's form history and its spelling service. */
export const PRIVATE_INPUT = { autocomplete: "off", autocapitalize: "off", spellcheck: "false" };

export function field(label: Child, control: HTMLElement): HTMLElement {
  return h("label", { class: "field" }, h("span", {}, label), control);
}

/** Replaces a select's options, and keeps its choice if that is still among them. */
export function setOptions(select: HTMLSelectElement, options: [value: string, label: string][]): void {
  const chosen = select.value;
  fill(
    select,
    options.map(([value, label]) => h("option", { value }, label)),
  );
  if (options.some(([value]) => value === chosen)) select.value = chosen;
}

/** One choice among a few, as radio buttons. */
export function choice<Value extends string>(label: string, options: Record<Value, string>, onChange: () => void) {
  const inputs = (Object.keys(options) as Value[]).map((value, position) =>
    h("input", { type: "radio", name: label, value, checked: position === 0, autocomplete: "off" }),
  );
  const element = h(
    "div",
    { class: "choice", role: "radiogroup", "aria-label": label },
    inputs.map((input) => h("label", {}, input, options[input.value as Value])),
  );
  element.addEventListener("change", onChange);
  return {
    element,
    get: () => inputs.find((input) => input.checked)?.value as Value,
    set(value: Value): void {
      for (const input of inputs) input.checked = input.value === value;
      onChange();
    },
  };
}

export function notice(level: "info" | "warning" | "critical", ...text: Child[]): HTMLElement {
  return h("div", { class: `notice ${level}` }, icon(level), h("div", {}, text));
}

export function empty(...text: Child[]): HTMLElement {
  return h("p", { class: "empty" }, text);
}

/** A bar that is filled to a share. The number always stands beside it. */
export function bar(share: number): HTMLElement {
  return styled(h("span", { class: "bar" }), { share });
}

export function card(title: string, ...content: Child[]): HTMLElement {
  return h("section", { class: "card", "aria-label": title }, h("h2", {}, title), content);
}

/** A table that scrolls sideways, from the keyboard too, where it does not fit. */
export function table(label: string, head: Child[], rows: Child[][], style = ""): HTMLElement {
  const row = ([first, ...rest]: Child[]): HTMLElement =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, first),
      rest.map((cell) => h("td", {}, cell)),
    );
  return h(
    "div",
    { class: "scroller", role: "group", "aria-label": label, tabindex: 0 },
    h(
      "table",
      { class: style },
      h(
        "thead",
        {},
        h(
          "tr",
          {},
          head.map((cell) => h("th", { scope: "col" }, cell)),
        ),
      ),
      h("tbody", {}, rows.map(row)),
    ),
  );
}

const ITEMS_AT_ONCE = 50;

/** Fills a list with its first items, and gives the button that adds more. */
export function gradually<Item>(list: HTMLElement, items: readonly Item[], draw: (item: Item) => HTMLElement): Child {
  const more = button("", () => addItems()?.querySelector("button")?.focus(), "small");
  /** Returns the first of the items that it added. */
  function addItems(): Element | undefined {
    const shown = list.childElementCount;
    list.append(...items.slice(shown, shown + ITEMS_AT_ONCE).map(draw));
    more.textContent = `Show more (${figure(items.length - list.childElementCount)} left)`;
    more.hidden = list.childElementCount === items.length;
    return list.children[shown];
  }
  addItems();
  return [list, more];
}
