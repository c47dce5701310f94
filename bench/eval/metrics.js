/** @param {number[]} numbers */
export function mean(numbers) {
  return numbers.reduce((sum, number) => sum + number, 0) / numbers.length;
}

/**
 * The share of the needed tools that were found.
 * @param {string[]} found
 * @param {string[]} relevant
 */
export function recall(found, relevant) {
  return relevant.filter((name) => found.includes(name)).length / relevant.length;
}

/**
 * Normalized discounted cumulative gain of the first ten, with binary relevance.
 * @param {string[]} ranked
 * @param {string[]} relevant
 */
export function ndcgAt10(ranked, relevant) {
  const gain = (/** @type {string[]} */ names) =>
    names.slice(0, 10).reduce((sum, name, place) => sum + (relevant.includes(name) ? 1 / Math.log2(place + 2) : 0), 0);
  return gain([...new Set(ranked)]) / gain(relevant);
}
