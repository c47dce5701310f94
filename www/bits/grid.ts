import { svg } from "../ui/dom.js";

const COLUMNS = 16;
const ROWS = 8;
const PITCH = 24;
const SIDE = 21;
const LABEL_WIDTH = 24;

/** A's bits fill one half of a cell and B's the other, so a shared bit is a whole square. */
const SHAPES = {
  set: `h${SIDE}v${SIDE}h-${SIDE}z`,
  shared: `h${SIDE}v${SIDE}h-${SIDE}z`,
  a: `h${SIDE}l-${SIDE} ${SIDE}z`,
  b: `m${SIDE} 0v${SIDE}h-${SIDE}z`,
};

export type Mark = keyof typeof SHAPES;

export interface GridOptions {
  /** What a screen reader says in its place. */
  label: string;
  /** Numbers the rows. */
  numbered?: boolean;
  /** Bits that more than one feature chose. */
  collisions?: ReadonlySet<number>;
}

/** All 128 bits, with bit 0 at the top left. */
export function bitGrid(marks: ReadonlyMap<number, Mark>, { label, numbered, collisions }: GridOptions): SVGElement {
  const left = numbered ? LABEL_WIDTH : 0;
  const cells = Array.from({ length: COLUMNS * ROWS }, (_, bit) => {
    const [x, y] = [left + (bit % COLUMNS) * PITCH, Math.floor(bit / COLUMNS) * PITCH];
    const mark = marks.get(bit);
    return svg(
      "g",
      { "data-bit": bit },
      svg("title", {}, `Bit ${bit}`),
      svg("rect", { x, y, width: SIDE, height: SIDE, rx: 2 }),
      mark && svg("path", { class: `mark ${mark}`, d: `M${x} ${y}${SHAPES[mark]}` }),
      collisions?.has(bit) && svg("circle", { class: "collision", cx: x + SIDE / 2, cy: y + SIDE / 2, r: 4 }),
    );
  });
  const numbers = Array.from({ length: numbered ? ROWS : 0 }, (_, row) =>
    svg("text", { x: left - 5, y: row * PITCH + SIDE / 2 }, String(row * COLUMNS)),
  );
  const gap = PITCH - SIDE;
  const viewBox = `-1 -1 ${left + COLUMNS * PITCH - gap + 2} ${ROWS * PITCH - gap + 2}`;
  return svg("svg", { class: "grid", viewBox, role: "img", "aria-label": label }, numbers, cells);
}

/** One cell, for a legend. */
export function swatch(mark: Mark): SVGElement {
  return svg(
    "svg",
    { class: "swatch", viewBox: `0 0 ${SIDE} ${SIDE}`, "aria-hidden": "true" },
    svg("rect", { width: SIDE, height: SIDE, rx: 2 }),
    svg("path", { class: `mark ${mark}`, d: `M0 0${SHAPES[mark]}` }),
  );
}
