import { type ArgumentRecord, hash } from "../records.js";

/** A record found in pasted text, with whatever the text says of where it comes from. */
export interface Pasted extends ArgumentRecord {
  argument?: string;
  tool?: string;
  scopeId?: string;
}

/** The values in a text, and apart from them the tools and scopes that it names. */
export interface Scan {
  values: Pasted[];
  named: Record<"tool" | "scopeId", Set<string>>;
  problems: string[];
}

const MEMBERS = { eq: "eq", digest: "eq", fp: "fp", similarity: "fp", fpx: "fpx" } as const;

// Between a name and its value: plain, or in the key-value shapes of OTLP and Jaeger.
const IS = String.raw`(?:[\s:=,{]{1,40}(?:type|string|value|stringValue)\b){0,4}[\s:=]{1,40}`;
// 32 digits, whole or in groups, as a narrow column wraps them.
const HEX = String.raw`(?:0x)?(?<hex>[\da-f]{32}|(?:[\da-f]\s{0,40}){31}[\da-f])\b`;

const TOKEN = new RegExp(
  [
    String.raw`arg_scope_id${IS}(?<scopeId>[\da-f]{16})\b`,
    String.raw`\btool(?:\.name)?\b(?=\s{0,40}[:=,\t]|(?<=name))${IS}(?<tool>[\w./-]+)`,
    String.raw`\barg\.(?<argument>[\w.-]+?)(?=\.(?:eq|digest|fpx?|similarity|count|present|value)\b|[^\w.-]|$)`,
    // Trace ids have 32 digits too.
    String.raw`(?:trace|span|parent|session)[_.\s-]?id${IS}(?:0x)?[\da-f-]+`,
    String.raw`\{\s{0,40}value\s{0,40}:\s{0,40}(?<value>[^{}]{1,400})\}`,
    String.raw`\bcount${IS}(?<count>\d{1,9})\b`,
    String.raw`\b(?<present>present)${IS}true`,
    String.raw`\b(?:(?<member>eq|digest|fpx?|similarity)${IS})?${HEX}`,
    String.raw`\b(?:0x)?(?<broken>[\da-f]{20,})\b`,
    String.raw`(?<end>\})`,
  ].join("|"),
  "gi",
);

/** Quotes and escapes come in any number of layers, and none of them carries meaning. */
function withoutQuoting(text: string): string {
  return text
    .replace(/(?:%[\da-f]{2})|\\u00[\da-f]{2}/gi, (code) => String.fromCharCode(Number.parseInt(code.slice(-2), 16)))
    .replace(/[\u00ad\u200b-\u200f\u2060\ufeff]/g, "")
    .replace(/\\[nrt]|&(?:amp;)?(?:quot|apos|nbsp|#\d+|#x[\da-f]+);|[\\"'`‘’“”]/gi, " ");
}

/** Picks fingerprints and records out of text of any shape. */
export function scan(text: string): Scan {
  const values: Pasted[] = [];
  const problems: string[] = [];
  const named = { tool: new Set<string>(), scopeId: new Set<string>() };
  let argument: string | undefined;
  let open: Pasted | undefined;

  /** The record that the next member belongs to. A member that it already has starts another. */
  const recordFor = (member?: keyof Pasted): Pasted => {
    if (!open || (member && open[member] !== undefined)) {
      open = { argument };
      values.push(open);
    }
    return open;
  };
  const close = (): void => {
    open = argument = undefined;
  };

  for (const { groups: token = {} } of withoutQuoting(text).matchAll(TOKEN)) {
    const hex = hash(token.hex?.replace(/\s/g, ""));
    if (token.scopeId) named.scopeId.add(token.scopeId.toLowerCase());
    else if (token.tool) named.tool.add(token.tool);
    else if (token.argument) {
      if (token.argument !== argument) close();
      argument = token.argument;
    } else if (token.count) recordFor("count").count = Number(token.count);
    else if (token.present) recordFor();
    else if (token.member) {
      const member = MEMBERS[token.member.toLowerCase() as keyof typeof MEMBERS];
      recordFor(member)[member] = hex;
    } else if (hex || token.value) {
      values.push(hex ? { argument, fp: hex } : { argument, value: token.value?.replace(/\s+/g, " ").trim() });
      close();
    } else if (token.broken) {
      problems.push(`${token.broken.slice(0, 8)}… has ${token.broken.length} hex digits, and a fingerprint has 32.`);
    } else if (token.end && open) close();
  }
  return { values, named, problems };
}
