import { type ArgumentRecord, hash } from "../records.js";
import { withoutQuoting } from "./text.js";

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
  /** The values that were digits with no label. */
  bare: string[];
  /** Runs of 32 digits that nothing calls a fingerprint, each by its name or its start. */
  passedOver: string[];
  /** Runs of digits that stand where a fingerprint would, with another length. */
  broken: string[];
  /** Whether it says anything that was not understood. */
  hasOtherWords: boolean;
}

const MEMBERS = { eq: "eq", digest: "eq", fp: "fp", similarity: "fp", fpx: "fpx" } as const;
const MEMBER = Object.keys(MEMBERS).join("|");

// Between a name and its value: plain, or in the key-value shapes of OTLP and Jaeger.
const IS = String.raw`(?:[\s:=,{]{1,40}(?:type|string|value|stringValue)\b){0,4}[\s:=]{1,40}`;
// 32 digits, whole or in groups, as a narrow column wraps them. A lone digit, such as the label "A", is no group.
const HEX = String.raw`(?:0x)?(?=[\da-f]{4}|(?:[\da-f]{2} ){15})(?<hex>(?:[\da-f](?:\s{1,40}(?=[\da-f]{2}))?){31}[\da-f])\b`;
// Not the end of another name, as in "image.digest", nor a heading above several values.
const LABEL = String.raw`(?:(?<![\w.-]|\beq\s{1,40})|(?<=\barg\.[\w.-]{1,80}\.))(?<member>${MEMBER})(?!\s+[\da-f]{32}\s+[\da-f]{32})${IS}`;

const TOKEN = new RegExp(
  [
    String.raw`arg_scope_id${IS}(?<scopeId>[\da-f]{16})\b`,
    String.raw`\btool(?:(?:[._]|[\s:={]{1,40})name\b|(?=\s{0,40}[:=,\t]))${IS}(?<tool>[\w./-]+)`,
    String.raw`\b(?:tools/call|execute_tool) (?<spanTool>[\w./-]+)(?![\w./-]|\s{0,40}[:=])`,
    String.raw`\barg\.(?<argument>[\w.-]+?)(?=\.(?:${MEMBER}|count|present|value)\b|[^\w.-]|$)`,
    // These have 32 digits too, and nobody would miss them.
    String.raw`(?:(?:trace|span|parent|session)[_.\s-]?id|(?:result|undeclared)_eq)${IS}(?:0x)?[\da-f-]+`,
    String.raw`\{\s{0,40}value\s{0,40}:\s{0,40}(?<value>[^{}]{1,400})\}`,
    String.raw`\bcount${IS}(?<count>\d{1,9})\b`,
    String.raw`\b(?<present>present)${IS}true`,
    String.raw`\b(?:${LABEL})?(?:${HEX}|(?:0x)?(?<broken>[\da-f]{20,})\b)`,
    String.raw`(?<start>\{)|(?<end>\})`,
    String.raw`(?<word>[\p{L}\p{N}]+)`,
  ].join("|"),
  "giu",
);

/** "A:" or "2." before a value. */
const ORDINAL = /(?<!\S)(?:[a-f](?:[:.=)]|\s)|\d{1,2}[:.)])\s{0,40}(?=\{|(?:0x)?[\da-f]{4})/gi;

/**
 * Picks records out of text of any shape. Ids and hashes have 32 digits too, so digits count only
 * under a member's name, or where the text has nothing else outside its braces.
 */
export function scan(pasted: string): Scan {
  const text = withoutQuoting(pasted).replace(ORDINAL, "");
  const tokens = placedTokens(text);
  const isBare = !tokens.some(({ token, depth }) => token.word && depth === 0);
  const named = { tool: new Set<string>(), scopeId: new Set<string>() };
  const found: Scan = { values: [], named, bare: [], passedOver: [], broken: [], hasOtherWords: false };
  const present = new Set<Pasted>();
  let argument: string | undefined;
  let open: Pasted | undefined;

  /** The record that the next member belongs to. A member that it already has starts another. */
  const recordFor = (member?: keyof Pasted): Pasted => {
    if (!open || (member && open[member] !== undefined)) {
      open = { argument };
      found.values.push(open);
    }
    return open;
  };
  const close = (): void => {
    open = argument = undefined;
  };
  const addWhole = (record: ArgumentRecord): void => {
    found.values.push({ argument, ...record });
    close();
  };

  for (const { token, depth, index } of tokens) {
    const hex = hash(token.hex?.replace(/\s/g, ""));
    const standsAlone = isBare && depth === 0;
    const tool = token.tool ?? token.spanTool;
    if (token.scopeId) named.scopeId.add(token.scopeId.toLowerCase());
    else if (tool) named.tool.add(tool);
    else if (token.argument) {
      if (token.argument !== argument) close();
      argument = token.argument;
    } else if (token.count) {
      if (depth > 0 || argument !== undefined || open) recordFor("count").count = Number(token.count);
    } else if (token.present) present.add(recordFor());
    else if (token.value) addWhole({ value: token.value.replace(/\s+/g, " ").trim() });
    else if (token.broken && (token.member || standsAlone)) found.broken.push(token.broken);
    else if (token.member) {
      const member = MEMBERS[token.member.toLowerCase() as keyof typeof MEMBERS];
      recordFor(member)[member] = hex;
    } else if (hex && standsAlone) {
      found.bare.push(hex);
      addWhole({ fp: hex });
    } else if (hex) found.passedOver.push(nameBefore(text, index) ?? `${hex.slice(0, 8)}…`);
    else if (token.word) found.hasOtherWords = true;
    else if (token.end && open) close();
  }
  // A count alone makes no record, since anything may have one.
  found.values = found.values.filter((it) => present.has(it) || (it.argument ?? it.eq ?? it.fp ?? it.fpx ?? it.value));
  return found;
}

/** Each token, with the number of braces that are open at it. */
function placedTokens(text: string) {
  let depth = 0;
  return Array.from(text.matchAll(TOKEN), ({ groups: token = {}, index }) => {
    if (token.start) depth++;
    else if (token.end && depth > 0) depth--;
    return { token, depth, index };
  });
}

/** The name whose value begins here, as in `runtime-id: …` or `traceparent=00-…`. */
function nameBefore(text: string, index: number): string | undefined {
  const before = text.slice(Math.max(0, index - 120), index);
  return new RegExp(String.raw`(?<![\w.-])(?![\da-f]{8})([a-z_][\w.-]*)${IS}(?:\d\d-)?$`, "i").exec(before)?.[1];
}
