import { pipeline, type Readable, Transform } from "node:stream";
import { MessageBuffer, type Received } from "./limits.js";
import type { Backlog } from "./upstreams/channel.js";

/**
 * Replaces or drops each line of the input before an SDK's transport reads it: the transport has no such hook, and
 * drops a bad line in silence. Reading pauses while there is a backlog.
 */
export function mapLines(input: Readable, map: (line: Received) => string | undefined, backlog?: Backlog): Readable {
  const buffer = new MessageBuffer();
  const endLine = (): void => {
    const line = map(buffer.take());
    if (line) output.push(`${line}\n`);
  };
  const output = new Transform({
    decodeStrings: false,
    transform(chunk: string, _encoding, done) {
      for (const [position, piece] of chunk.split("\n").entries()) {
        if (position > 0) endLine();
        buffer.append(piece);
      }
      const caughtUp = backlog?.();
      if (caughtUp) caughtUp.then(() => done());
      else done();
    },
    flush(done) {
      endLine();
      done();
    },
  });
  // An error closes the output, which tells its reader.
  return pipeline(input.setEncoding("utf8"), output, () => {});
}

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
