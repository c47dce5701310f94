/** Whether text fits a pattern in which `*` stands for any text. */
export function fitsPattern(text: string, pattern: string): boolean {
  return pattern.includes("*") ? fits(text, pattern.split("*")) : text === pattern;
}

/** Whether text fits a pattern that was split at its stars. It never backtracks. */
export function fits(text: string, [first = "", ...rest]: string[]): boolean {
  const last = rest.pop() ?? "";
  if (!text.startsWith(first)) return false;
  let position = first.length;
  for (const piece of rest) {
    const found = text.indexOf(piece, position);
    if (found < 0) return false;
    position = found + piece.length;
  }
  return text.length - position >= last.length && text.endsWith(last);
}
