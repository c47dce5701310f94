/**
 * Shortens a text by dropping its middle, because a request comes before or after whatever it quotes. No character is
 * cut in half.
 */
export function ends(text: string, length: number): string {
  if (text.length <= length) return text;
  const start = text.slice(0, length / 2).replace(/[\ud800-\udbff]$/, "");
  return `${start}\n${text.slice(1 - length / 2).replace(/^[\udc00-\udfff]/, "")}`;
}
