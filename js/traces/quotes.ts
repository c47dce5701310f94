import { ownCore } from "../core/report.js";
import type { Quote } from "../generated/types.js";

/**
 * Reads a log again, and gives the text of the calls at these positions among its calls as it comes to them. Spans
 * that hold only records have none.
 */
export async function* quotesIn(
  pieces: AsyncIterable<Uint8Array>,
  positions: Iterable<number>,
): AsyncGenerator<[position: number, Quote], void> {
  const quoter = new (ownCore().CoreQuoter)(Uint32Array.from(positions));
  for await (const piece of pieces) yield* JSON.parse(quoter.push(piece));
  yield* JSON.parse(quoter.end());
}

/** All of `quotesIn`. It stops reading once it has them. */
export async function readQuotes(
  pieces: AsyncIterable<Uint8Array>,
  positions: readonly number[],
): Promise<Map<number, Quote>> {
  const wanted = new Set(positions);
  const quotes = new Map<number, Quote>();
  for await (const [position, quote] of quotesIn(pieces, wanted)) {
    if (quotes.set(position, quote).size === wanted.size) break;
  }
  return quotes;
}
