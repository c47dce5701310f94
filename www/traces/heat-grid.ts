import { coalesced } from "../ui/coalesced.js";
import { h, styled } from "../ui/dom.js";
import { pairScore, pairShade } from "../ui/format.js";
import type { Pairs, Range } from "../worker/series.js";

const SMALLEST_CELL = 10;
const LARGEST_CELL = 44;
/** From this size on, a cell has room for its number. */
const NUMBERED_CELL = 30;
const ROW_LABELS = 52;
const COLUMN_LABELS = 20;
/** Browsers cap an element's size. Past this, a pixel of a scroll bar stands for more than one. */
const WIDEST = 8_000_000;

const ARROWS: Record<string, [number, number]> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
};

export interface HeatGrid {
  element: HTMLElement;
  /** Shows a series of this length. With no cell to choose, the scroll position and the chosen pair stay. */
  reset(length: number, cell?: [row: number, column: number]): void;
}

/** All pairs of a series. It scrolls both ways by whole cells, and asks only for those in sight. */
export function heatGrid(
  load: (rows: Range, columns: Range) => Promise<Pairs | undefined>,
  onChoose: (row: number, column: number) => void,
): HeatGrid {
  const canvas = h("canvas");
  const track = h("div", {}, canvas);
  const label = "Heat map of all pairs. The arrow keys choose a pair.";
  const element = h("div", { class: "heat-grid", role: "application", "aria-label": label, tabindex: 0 }, track);
  let length = 0;
  let chosen = { row: 1, column: 0 };

  function layout() {
    const room = element.clientWidth - ROW_LABELS;
    const cell = Math.max(SMALLEST_CELL, Math.min(LARGEST_CELL, Math.floor(room / length)));
    const inSight = Math.max(0, Math.min(length, Math.floor(room / cell)));
    const pitch = Math.min(cell, WIDEST / length);
    const first = (scrolled: number): number => Math.min(length - inSight, Math.round(scrolled / pitch));
    return { cell, inSight, pitch, top: first(element.scrollTop), left: first(element.scrollLeft) };
  }

  /** Gives the canvas its size, and the scroll bars their length. */
  function resize() {
    const { cell, inSight, pitch } = layout();
    const [width, height] = [ROW_LABELS + inSight * cell, COLUMN_LABELS + inSight * cell];
    if (inSight > 0) styled(element, { width, height, beyond: (length - inSight) * pitch });
    return { width, height, pitch };
  }

  const paint = coalesced(async () => {
    const { width, height } = resize();
    const { cell, inSight, top, left } = layout();
    if (inSight === 0) return;
    const pairs = await load([top, top + inSight], [left, left + inSight]);
    const context = canvas.getContext("2d");
    if (!pairs || !context) return;
    [canvas.width, canvas.height] = [width * devicePixelRatio, height * devicePixelRatio];
    context.scale(devicePixelRatio, devicePixelRatio);
    draw(context, pairs, cell, { row: chosen.row - top, column: chosen.column - left });
  });

  function choose(row: number, column: number): void {
    const within = (position: number): number => Math.max(0, Math.min(length - 1, position));
    chosen = { row: within(row), column: within(column) };
    const { inSight, pitch, top, left } = layout();
    const toShow = (position: number, first: number): number =>
      Math.min(Math.max(first, position - inSight + 1), position);
    element.scrollTo(toShow(chosen.column, left) * pitch, toShow(chosen.row, top) * pitch);
    onChoose(chosen.row, chosen.column);
    void paint();
  }

  element.addEventListener("scroll", paint, { passive: true });
  new ResizeObserver(() => requestAnimationFrame(paint)).observe(element);
  canvas.addEventListener("themechange", paint);
  canvas.addEventListener("click", ({ offsetX, offsetY }) => {
    const { cell, top, left } = layout();
    choose(top + Math.floor((offsetY - COLUMN_LABELS) / cell), left + Math.floor((offsetX - ROW_LABELS) / cell));
  });
  element.addEventListener("keydown", (event) => {
    const [down, right] = ARROWS[event.key] ?? [];
    if (down === undefined || right === undefined) return;
    event.preventDefault();
    choose(chosen.row + down, chosen.column + right);
  });

  return {
    element,
    reset(newLength, cell) {
      length = newLength;
      if (!cell) return void paint();
      // A loop's other pairs lie below and to the right of its first pair.
      const start = (cell[1] - 1) * resize().pitch;
      element.scrollTo(start, start);
      choose(...cell);
    },
  };
}

/** Likeness shows as a number or as the size of a square, and never as a shade alone. */
function draw(
  context: CanvasRenderingContext2D,
  pairs: Pairs,
  cell: number,
  chosen: { row: number; column: number },
): void {
  // The style sheet passes the theme's colours in CSS properties that have no effect on a canvas.
  const { color: ink, caretColor: heat, outlineColor: blank, fontFamily } = getComputedStyle(context.canvas);
  const square = (colour: string, alpha: number, x: number, y: number, side: number): void => {
    Object.assign(context, { fillStyle: colour, globalAlpha: alpha });
    context.fillRect(x - side / 2, y - side / 2, side, side);
  };
  const write = (text: string, x: number, y: number, textAlign: CanvasTextAlign = "center"): void => {
    Object.assign(context, {
      fillStyle: ink,
      globalAlpha: 1,
      textAlign,
      textBaseline: "middle",
      font: `11px ${fontFamily}`,
    });
    context.fillText(text, x, y);
  };
  const xOf = (column: number): number => ROW_LABELS + (column + 0.5) * cell;
  const yOf = (row: number): number => COLUMN_LABELS + (row + 0.5) * cell;
  const side = cell - (cell < NUMBERED_CELL ? 1 : 2);

  for (const [row, relations] of pairs.relations.entries()) {
    for (const [column, relation] of relations.entries()) {
      const [x, y] = [xOf(column), yOf(row)];
      const [text, share] = [pairScore(relation), pairShade(relation)];
      if (text === undefined) {
        write("?", x, y);
        continue;
      }
      square(blank, 1, x, y, side);
      if (cell < NUMBERED_CELL) square(heat, 0.4 + 0.6 * share, x, y, side * Math.sqrt(share));
      else {
        square(heat, 0.6 * share, x, y, side);
        write(text, x, y);
      }
    }
  }

  const widestLabel = context.measureText(String(pairs.columns.at(-1)?.number)).width + 10;
  for (const [column, { number }] of pairs.columns.entries()) {
    if (column % Math.ceil(widestLabel / cell) === 0) write(String(number), xOf(column), COLUMN_LABELS / 2);
  }
  for (const [row, { number }] of pairs.rows.entries()) {
    if (row % Math.ceil(16 / cell) === 0) write(String(number), ROW_LABELS - 6, yOf(row), "right");
  }
  if (chosen.row < 0 || chosen.column < 0) return;
  Object.assign(context, { strokeStyle: ink, lineWidth: 2 });
  context.strokeRect(xOf(chosen.column) - side / 2, yOf(chosen.row) - side / 2, side, side);
}
