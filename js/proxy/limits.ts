// One message must not end the process that serves every server. So it is measured before it is parsed.

/** The SDK's 10 MiB is less than some screenshots and files take. */
const MAX_MIB = 256;
/** JSON.stringify overflows the stack at a few thousand levels. */
const MAX_DEPTH = 1000;
/** A short value, such as `{}` or `1e999`, takes ten times the room once it is parsed or masked. */
const MAX_MILLION_VALUES = 5;
/** Enough of each end of a message to hold its id. */
const END_CHARACTERS = 4096;

const TOO_LARGE = `is larger than the proxy's limit of ${MAX_MIB} MiB`;
const TOO_DEEP = `is nested deeper than the proxy's limit of ${MAX_DEPTH} levels`;
const TOO_MANY = `has more values than the proxy's limit of ${MAX_MILLION_VALUES} million`;

/** A message's text. Of one that is too large, only the two ends are kept. */
export interface Received {
  text: string;
  isCut: boolean;
}

/** Collects one message after another from their pieces. */
export class MessageBuffer {
  #text = "";
  #bytes = 0;

  append(piece: string): void {
    this.#text += piece;
    this.#bytes += Buffer.byteLength(piece);
    if (this.#isCut && this.#text.length > 2 * END_CHARACTERS) {
      this.#text = this.#text.slice(0, END_CHARACTERS) + this.#text.slice(-END_CHARACTERS);
    }
  }

  take(): Received {
    const received = { text: this.#text, isCut: this.#isCut };
    [this.#text, this.#bytes] = ["", 0];
    return received;
  }

  get #isCut(): boolean {
    return this.#bytes > MAX_MIB << 20;
  }
}

/** The limit that a message exceeds, worded to follow "it" in a sentence. */
export function exceededLimit({ text, isCut }: Received): string | undefined {
  if (isCut) return TOO_LARGE;
  let [depth, values] = [0, 0];
  // Stray text before a message may have a quote of its own.
  for (let position = Math.max(0, text.search(/\{\s*"/)); position < text.length; position++) {
    const character = text[position];
    if (character === '"') position = endOfString(text, position);
    else if (character === "}" || character === "]") depth--;
    else if (character === "{" || character === "[" || character === ",") {
      if (character !== "," && ++depth > MAX_DEPTH) return TOO_DEEP;
      if (++values > MAX_MILLION_VALUES * 1e6) return TOO_MANY;
    }
  }
  return undefined;
}

/** Where the string that opens at `start` has its closing quote. */
export function endOfString(json: string, start: number): number {
  for (let end = json.indexOf('"', start + 1); end >= 0; end = json.indexOf('"', end + 1)) {
    let backslashes = 0;
    while (json[end - backslashes - 1] === "\\") backslashes++;
    if (backslashes % 2 === 0) return end;
  }
  return json.length;
}

export interface Envelope {
  id: string | number | undefined;
  method: string | undefined;
  isReply: boolean;
}

/** Finds the id and method of a message that cannot be parsed. They stand before or after its one nested value. */
export function envelopeOf(json: string): Envelope {
  const head = /\{[^{[]*/.exec(json.slice(0, END_CHARACTERS))?.[0];
  const tail = /[^}\]]*\}[^}]*$/.exec(json.slice(-END_CHARACTERS))?.[0];
  const outer = `${head} ${tail}`;
  const [, number, text] = /"id"\s*:\s*(?:(-?\d+)|"([^"\\]*)")/.exec(outer) ?? [];
  const method = /"method"\s*:\s*"([^"]*)"/.exec(outer)?.[1];
  const id = number === undefined ? text : Number(number);
  return { id, method, isReply: id !== undefined && method === undefined && /"(result|error)"/.test(outer) };
}
