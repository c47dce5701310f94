import { dim, type Style, safe } from "./terminal.js";

/** One column of a table. Its text may come from anywhere: the table makes it safe. */
export interface Column<Row> {
  title: string;
  text(row: Row): string;
  right?: boolean;
  style?(row: Row): Style | undefined;
}

/** One long cell overflows its column, and does not push every other row aside. */
const WIDEST_COLUMN = 48;

const WIDE = /[\p{Script=Han}\p{Script=Hangul}\u3000-\u30ff\uff01-\uff60\p{Emoji_Presentation}]/gu;
const NO_WIDTH = /[\p{Mn}\p{Cf}]/gu;

/** About how many cells of a terminal the text fills. */
function widthOf(text: string): number {
  return [...text.replace(NO_WIDTH, "").replace(WIDE, "  ")].length;
}

/** The lines of a table, its titles first. */
export function table<Row>(rows: readonly Row[], columns: readonly Column<Row>[]): string[] {
  const laidOut = columns.map(({ title, text, right, style }, position) => {
    const cells = [title, ...rows.map((row) => safe(text(row)))];
    const width = cells.reduce((widest, cell) => Math.max(widest, Math.min(widthOf(cell), WIDEST_COLUMN)), 0);
    return cells.map((cell, line) => {
      const paint = line === 0 ? dim : style?.(rows[line - 1] as Row);
      const painted = paint && cell ? paint(cell) : cell;
      const padding = " ".repeat(Math.max(0, width - widthOf(cell)));
      if (right) return padding + painted;
      return position === columns.length - 1 ? painted : painted + padding;
    });
  });
  const line = (_: unknown, at: number) => `  ${laidOut.map((cells) => cells[at]).join("  ")}`.trimEnd();
  return Array.from({ length: rows.length + 1 }, line);
}

/** Safe text as indented lines that fit the terminal. */
export function paragraph(text: string, indent = ""): string[] {
  const room = Math.max(40, Math.min(process.stdout.columns || 100, 100)) - indent.length;
  const lines: string[] = [];
  for (const word of safe(text).split(" ")) {
    const last = lines.at(-1);
    if (last !== undefined && widthOf(last) + 1 + widthOf(word) <= room) lines[lines.length - 1] = `${last} ${word}`;
    else lines.push(word);
  }
  return lines.map((line) => indent + line);
}

/** A share from 0 to 1 as a bar of ten cells. */
export function bar(share: number): string {
  return "█".repeat(Math.round(Math.min(1, Math.max(0, share)) * 10)).padEnd(10, "·");
}
