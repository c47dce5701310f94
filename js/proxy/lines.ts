import { pipeline, type Readable, Transform } from "node:stream";
import { MAX_MESSAGE_BYTES } from "./upstreams/channel.js";

/** The input with each line as `map` gives it, or left out. The SDK's transports show no line, and drop a bad one. */
export function mapLines(input: Readable, map: (line: string) => string | undefined): Readable {
  let parts: Buffer[] = [];
  let length = 0;
  const endLine = (): void => {
    const line = map(Buffer.concat(parts).toString());
    [parts, length] = [[], 0];
    if (line !== undefined) output.push(`${line}\n`);
  };
  const output = new Transform({
    transform(chunk: Buffer, _encoding, done) {
      let start = 0;
      for (let end = chunk.indexOf("\n"); end >= 0; end = chunk.indexOf("\n", start)) {
        parts.push(chunk.subarray(start, end));
        endLine();
        start = end + 1;
      }
      parts.push(chunk.subarray(start));
      length += chunk.length - start;
      done(length > MAX_MESSAGE_BYTES ? new Error("toolsift: a message is too long") : null);
    },
    flush(done) {
      if (length > 0) endLine();
      done();
    },
  });
  // An error closes the output, which is how its reader hears.
  return pipeline(input, output, () => {});
}

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
