import { type Child, fill, h, styled } from "./dom.js";

/** Rows kept ready above and below the visible ones. */
const SPARE_ROWS = 12;
/** Browsers cap an element's height. Past this, a pixel of the scroll bar stands for more than one. */
const TALLEST = 8_000_000;

export interface VirtualListOptions<Row> {
  id: string;
  label: string;
  rowHeight: number;
  load(from: number, to: number): Promise<Row[]>;
  draw(row: Row): Child;
  onChoose(row: Row): void;
}

export interface VirtualList {
  element: HTMLElement;
  /** Shows a new set of rows. A list that was scrolled to its end stays there if `follow` is set. */
  reset(length: number, options: { chosen?: number; follow?: boolean }): void;
  /** Chooses a row, and scrolls so that what follows it shows too. */
  jumpTo(position: number): void;
}

/** A list box of any length that holds only the rows in sight. */
export function virtualList<Row>({ id, label, rowHeight, load, draw, onChoose }: VirtualListOptions<Row>): VirtualList {
  const track = h("div", { class: "track", role: "presentation" });
  const element = h("div", { class: "virtual", role: "listbox", "aria-label": label, tabindex: 0 }, track);
  styled(element, { "row-height": rowHeight });
  let length = 0;
  let chosen = -1;
  let latestPaint = 0;

  /** Pixels of rows for each pixel scrolled. */
  function pace(): number {
    const full = length * rowHeight;
    return full > TALLEST ? (full - element.clientHeight) / (TALLEST - element.clientHeight) : 1;
  }

  async function paint(): Promise<void> {
    const thisPaint = ++latestPaint;
    const top = element.scrollTop * pace();
    const from = Math.max(0, Math.floor(top / rowHeight) - SPARE_ROWS);
    const to = Math.min(length, Math.ceil((top + element.clientHeight) / rowHeight) + SPARE_ROWS);
    const offset = element.scrollTop - top + from * rowHeight;
    const rows = await load(from, to);
    if (thisPaint !== latestPaint) return;

    styled(track, { offset });
    fill(
      track,
      rows.map((row, step) => option(row, from + step)),
    );
    if (chosen >= from && chosen < to) element.setAttribute("aria-activedescendant", `${id}-${chosen}`);
    else element.removeAttribute("aria-activedescendant");
  }

  function option(row: Row, position: number): HTMLElement {
    const state = {
      "aria-selected": String(position === chosen),
      "aria-posinset": position + 1,
      "aria-setsize": length,
    };
    return h("div", { id: `${id}-${position}`, role: "option", ...state }, draw(row));
  }

  /** Scrolls as little as shows the row. */
  function reveal(position: number): void {
    const { clientHeight, scrollTop } = element;
    const [top, rowTop] = [scrollTop * pace(), position * rowHeight];
    element.scrollTop = Math.min(Math.max(top, rowTop + rowHeight - clientHeight), rowTop) / pace();
  }

  async function choose(wanted: number): Promise<void> {
    const position = Math.max(0, Math.min(length - 1, wanted));
    chosen = position;
    reveal(position);
    void paint();
    const [row] = await load(position, position + 1);
    if (row && chosen === position) onChoose(row);
  }

  element.addEventListener("scroll", paint, { passive: true });
  new ResizeObserver(paint).observe(element);
  element.addEventListener("click", ({ target }) => {
    const place = (target as Element).closest("[role=option]")?.ariaPosInSet;
    if (place) void choose(Number(place) - 1);
  });
  element.addEventListener("keydown", (event) => {
    const page = Math.floor(element.clientHeight / rowHeight);
    const step = { ArrowDown: 1, ArrowUp: -1, PageDown: page, PageUp: -page, Home: -length, End: length }[event.key];
    if (step === undefined) return;
    event.preventDefault();
    void choose(chosen + step);
  });

  return {
    element,
    jumpTo(position) {
      const fromTop = position * rowHeight - element.scrollTop * pace();
      if (fromTop < rowHeight || fromTop > element.clientHeight * 0.6) {
        element.scrollTop = ((position - 2) * rowHeight) / pace();
      }
      void choose(position);
    },
    reset(newLength, { chosen: newChosen = -1, follow }) {
      const wasAtEnd = element.scrollTop + element.clientHeight >= element.scrollHeight - rowHeight;
      [length, chosen] = [newLength, newChosen];
      styled(track, { height: Math.min(length * rowHeight, TALLEST) });
      if (!follow) element.scrollTop = 0;
      else if (wasAtEnd) element.scrollTop = element.scrollHeight;
      void paint();
    },
  };
}
