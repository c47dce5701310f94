// Shortens and cleans tools' names and descriptions, for use in text that we write for a model.

const MAX_LABEL_LENGTH = 128;
const MAX_QUOTED = 5;
const MAX_SUMMARY_LENGTH = 120;
const SEPARATOR = ", ";

/** A name from a server or from the model, fit to stand in our own text. */
export function label(name: string): string {
  return [...name.slice(0, 2 * MAX_LABEL_LENGTH)]
    .slice(0, MAX_LABEL_LENGTH)
    .join("")
    .replace(/[\p{C}\p{Z}]+/gu, " ");
}

/** The first of some names that the model sent, to tell it which are meant. */
export function quoted(names: readonly string[]): string {
  const shown = names.slice(0, MAX_QUOTED).map((name) => JSON.stringify(label(name)));
  return shown.join(SEPARATOR) + (names.length > MAX_QUOTED ? ` and ${names.length - MAX_QUOTED} more` : "");
}

export function firstSentence(description: string): string {
  const [sentence = ""] = description.trimStart().split(/(?<=[.!?])\s(?!\p{Ll})|\n/u, 1);
  const characters = [...sentence.slice(0, 2 * MAX_SUMMARY_LENGTH)];
  return characters.length > MAX_SUMMARY_LENGTH ? `${characters.slice(0, MAX_SUMMARY_LENGTH).join("")}…` : sentence;
}

/** The first items that fit in so many bytes, once they are joined by commas. */
export function firstWithin(items: readonly string[], bytes: number): string[] {
  let room = bytes + SEPARATOR.length;
  const end = items.findIndex((item) => {
    room -= bytesOf(item) + SEPARATOR.length;
    return room < 0;
  });
  return items.slice(0, end < 0 ? undefined : end);
}

/** As many items as fit in so many bytes, and the number of the others. */
export function listWithin(items: readonly string[], bytes: number): string {
  const shown = firstWithin(items, bytes - ` and ${items.length} more`.length);
  return shown.join(SEPARATOR) + (shown.length < items.length ? ` and ${items.length - shown.length} more` : "");
}

export function bytesOf(text: string): number {
  return new TextEncoder().encode(text).length;
}
