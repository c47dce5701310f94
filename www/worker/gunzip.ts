const HEADER_BYTES = 10;
const DAMAGED = "the gzip data is cut short or damaged. Copy or export the file again.";

/** Undoes gzip, also of files joined with `cat`. `DecompressionStream` takes one member, so each gets its own. */
export async function* gunzipped(pieces: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  let member: Member | undefined;
  for await (const { bytes, opensMember } of cutAtHeaders(pieces)) {
    if (member && opensMember) yield* member.end();
    if (!member || opensMember) member = openMember();
    yield* member.push(bytes);
  }
  if (member) yield* member.end();
}

async function* cutAtHeaders(
  pieces: AsyncIterable<Uint8Array>,
): AsyncGenerator<{ bytes: Uint8Array; opensMember: boolean }> {
  // A header may straddle two pieces, so the end of each waits for the next.
  let held = new Uint8Array();
  for await (const piece of pieces) {
    const bytes = new Uint8Array(held.length + piece.length);
    bytes.set(held);
    bytes.set(piece, held.length);
    const end = Math.max(0, bytes.length - HEADER_BYTES + 1);
    let from = 0;
    for (let at = 1; at <= end; at++) {
      if (at < end && !isHeader(bytes, at)) continue;
      yield { bytes: bytes.subarray(from, at), opensMember: isHeader(bytes, from) };
      from = at;
    }
    held = bytes.slice(end);
  }
  if (held.length > 0) yield { bytes: held, opensMember: false };
}

/**
 * Checks every field that RFC 1952 constrains, which compressed data passes by chance about once in 100 GB.
 * The member that it cut would then be reported as damaged, never misread.
 */
function isHeader(bytes: Uint8Array, at: number): boolean {
  if (bytes[at] !== 0x1f || bytes[at + 1] !== 0x8b) return false;
  const [, , method, flags = 0, , , , , effort = 0, system = 0] = bytes.subarray(at, at + HEADER_BYTES);
  // zlib writes 19 on macOS, beyond the systems that the RFC lists.
  return method === 8 && flags < 0x20 && [0, 2, 4].includes(effort) && (system < 20 || system === 255);
}

type Member = ReturnType<typeof openMember>;

/** By hand, since a pipe throws away what it has inflated when the input turns out to be cut. */
function openMember() {
  const { readable, writable } = new DecompressionStream("gzip") as ReadableWritablePair<Uint8Array, Uint8Array>;
  const [reader, writer] = [readable.getReader(), writable.getWriter()];
  const inflated: Uint8Array[] = [];
  const drained = (async () => {
    for (let next = await reader.read(); !next.done; next = await reader.read()) inflated.push(next.value);
  })();
  // The writer reports the same failure.
  drained.catch(() => {});

  async function* after(step: Promise<unknown>): AsyncGenerator<Uint8Array> {
    const [outcome] = await Promise.allSettled([step]);
    yield* inflated.splice(0);
    if (outcome.status === "rejected") throw new Error(DAMAGED);
  }
  return {
    push: (bytes: Uint8Array) => after(writer.write(bytes)),
    end: () => after(writer.close().then(() => drained)),
  };
}
