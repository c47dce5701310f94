/** @param {number[]} numbers */
export function mean(numbers) {
  return numbers.reduce((sum, number) => sum + number, 0) / numbers.length;
}

/** @param {number[]} numbers */
export function median(numbers) {
  const sorted = numbers.toSorted((a, b) => a - b);
  return mean(sorted.slice((sorted.length - 1) >> 1, (sorted.length >> 1) + 1));
}

/**
 * The share of a task's needs that the found tools meet.
 * @param {string[]} found
 * @param {string[][]} needs
 */
export function recall(found, needs) {
  return needs.filter((tools) => tools.some((name) => found.includes(name))).length / needs.length;
}

/**
 * 1 if the found tools meet every need, and otherwise 0.
 * @param {string[]} found
 * @param {string[][]} needs
 */
export function whole(found, needs) {
  return Number(recall(found, needs) === 1);
}

/**
 * Normalized discounted cumulative gain of the first ten, with binary relevance. A need gains at its first tool.
 * @param {string[]} ranked
 * @param {string[][]} needs
 */
export function ndcgAt10(ranked, needs) {
  const first = [...new Set(ranked)].slice(0, 10);
  const gain = (/** @type {number[]} */ places) =>
    places.reduce((sum, place) => sum + (place < 0 ? 0 : 1 / Math.log2(place + 2)), 0);
  const places = new Set(needs.map((tools) => first.findIndex((name) => tools.includes(name))));
  return gain([...places]) / gain([...needs.keys()].slice(0, 10));
}
