// Some hosts cut each server's instructions short. To them the proxy is one server, so all but the first server's
// instructions would be lost.

/** The resource that has the instructions uncut. */
export const INSTRUCTIONS_URI = "toolsift://instructions";

const NOTE = `(Some of this is cut short. The resource ${INSTRUCTIONS_URI} has it all.)`;
const SEPARATOR = "\n\n";

/** Joins the servers' instructions within `room` bytes. Each gets an equal share, and what it leaves goes to the rest. */
export function joinInstructions(instructions: readonly string[], room = Infinity): string {
  const [parts, whole] = [[...instructions], instructions.join(SEPARATOR)];
  if (parts.length < 2 || Buffer.byteLength(whole) <= room) return whole;
  let left = room - NOTE.length - parts.length * SEPARATOR.length;
  const shortestFirst = [...parts.entries()].sort(([, a], [, b]) => Buffer.byteLength(a) - Buffer.byteLength(b));
  for (const [rank, [position, part]] of shortestFirst.entries()) {
    const kept = cut(part, Math.floor(left / (parts.length - rank)));
    parts[position] = kept;
    left -= Buffer.byteLength(kept);
  }
  return [NOTE, ...parts].join(SEPARATOR);
}

/** At the end of a sentence or a line if one is near, since half of a rule may say its opposite. */
function cut(text: string, bytes: number): string {
  if (Buffer.byteLength(text) <= bytes) return text;
  const { read } = new TextEncoder().encodeInto(text, new Uint8Array(Math.max(0, bytes - Buffer.byteLength("…"))));
  const start = text.slice(0, read);
  const [sentences = ""] = /^.*(?:[.!?](?=\s)|。|\S(?=\n))/s.exec(start) ?? [];
  return `${sentences.length > start.length / 2 ? sentences : start}…`;
}
