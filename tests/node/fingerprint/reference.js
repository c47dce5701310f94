// The digests of docs/record-format.md, written from that page with regular expressions and node:crypto.
// It shares nothing with the core, and knows nothing of secrets, fetches or guards.

import { createHash, createHmac } from "node:crypto";

const r = String.raw;
const MASK = "\xfe";
const END = "\xff";
const latin1 = (text) => Buffer.from(text.toWellFormed()).toString("latin1");

const START = r`(?:(?<![A-Za-z\d])|(?<=\\[nrt]))`;
const STOP = r`(?![A-Za-z\d])`;
const HEX = r`[\da-fA-F]`;
const NUMBER = r`\d+(?:,\d{3}(?!\d)){0,3}(?:\.\d+)?`;
const HAS_DIGIT = r`(?=[A-Za-z]*\d)`;
const UNITS = latin1(
  "ns|us|µs|μs|ms|s|secs?|(?:milli)?seconds?|mins?|minutes?|hours? ago|秒|毫秒|(?:[kKM]|[KM]i)?B/s|it/s",
);
const SHAPES = [
  `${HEX}{8}(?:-${HEX}{4}){3}-${HEX}{12}`,
  r`(?<=(?<![A-Za-z])(?:req|msg)[_-])${HAS_DIGIT}[A-Za-z\d]+`,
  `(?<=[A-Z][a-z]*@)${HAS_DIGIT}${HEX}{6,8}${STOP}`,
  r`(?:\d\d?:\d\d:\d\d|\d{4}-\d\d-\d\d[T _-]\d\d[:-]\d\d|20\d{6}[T _-]\d{6})(?:[:.+-]\d+)*(?:,\d{3}(?= ))?Z?`,
  r`1[5-9]\d{8}(?:\.\d+|\d{3}${STOP})|(?<=[_-])1[5-9]\d{8}(?=\.[a-z])`,
  `0x${HEX}{9,16}${STOP}`,
  r`(?!\d{3}0s)(?:\d+h ?)?(?:\d+m ?)?${NUMBER} ?(?:${UNITS})${STOP}`,
];
const SHAPE = new RegExp(`${START}(?:${SHAPES.join("|")})`, "y");

const ID = /^(?!(?:null|[Tt]rue|[Ff]alse|None)(?![\w-]))[\w-]+/;
const RANDOM_ID = /^(?=(?:[\w-]*[_-])?(?=[A-Za-z]*\d)(?=\d*[A-Za-z])[A-Za-z\d]{8})[\w-]+/;
const LABELS = [
  [/ (p?pid|requestid|traceid|traceparent|nonce|ray)$/, ID],
  [/^(request|req|trace|span|correlation|invocation|process|message|msg|event|sent) id$/, ID],
  [/^ id$/, RANDOM_ID],
  [/ (duration|elapsed|latency|took|uptime|timestamp|ts|ms|millis|seconds|secs)$|\w time$/, new RegExp(`^${NUMBER}`)],
  [/ (time|at|date|now|created|updated|modified|expires)$/, new RegExp(r`^(?=1\d{9})${NUMBER}`)],
];

/** The pattern of the values that the last two words of a text call for. */
function valuesAfter(text) {
  const lastWord = (part) => /(?:[A-Z]?[a-z]+|[A-Z]+)?$/.exec(part)[0];
  const word = lastWord(text);
  const before = lastWord(text.slice(0, text.length - word.length).replace(/[_. -]$/, ""));
  return LABELS.find(([label]) => label.test(`${before} ${word}`.toLowerCase()))?.[1];
}

function maskedAt(text, at) {
  SHAPE.lastIndex = at;
  const shape = SHAPE.exec(text)?.[0].length ?? 0;
  const [before, rest] = [text.slice(Math.max(0, at - 80), at), text.slice(at, at + 400)];
  const sign = /[ "'\\]*[:=][ "'\\]*$/.exec(before);
  if (sign && /^\w|^-/.test(rest))
    return Math.max(shape, valuesAfter(before.slice(0, sign.index))?.exec(rest)?.[0].length ?? 0);
  const isBareId = /[iI][dD] $/.test(before) && /^[A-Za-z]*\d/.test(rest) && valuesAfter(before.slice(0, -1)) === ID;
  return shape || (isBareId ? ID.exec(rest)[0].length : 0);
}

/** Takes and gives bytes, one to a character. */
function mask(text) {
  let out = "";
  for (let at = 0; at < text.length; ) {
    const length = maskedAt(text, at);
    out += length > 0 ? MASK : text[at];
    at += length || 1;
  }
  return out;
}

export function encode(value, name = "") {
  if (Array.isArray(value)) return `[${value.map((item) => encode(item, name)).join("")}]`;
  if (Object(value) === value) {
    const members = Object.entries(value).filter(([key]) => key !== "_meta");
    const encoded = members.map(([key, member]) => [latin1(key), encode(member, key)]);
    return `{${encoded
      .sort(([a], [b]) => (a < b ? -1 : 1))
      .map((member) => member.join(END))
      .join("")}}`;
  }
  const text = latin1(String(value)).replace(/[ \t\n\f\r]+$/, "");
  const isWhollyMasked = valuesAfter(name)?.exec(text)?.[0] === text;
  return (typeof value === "string" ? '"' : "") + (isWhollyMasked ? MASK : mask(text)) + END;
}

export function digest({ key, prefix, principal, sessionId }, message) {
  const scope = `transport_session|${principal}|${createHash("sha256").update(sessionId).digest("hex")}`;
  const eqKey = createHmac("sha256", Buffer.from(key, "hex")).update(`${prefix}.v1|arg-eq|${scope}`).digest();
  return createHmac("sha256", eqKey).update(message, "latin1").digest("hex").slice(0, 32);
}

export const resultDigest = (setting, result) => digest(setting, `result|${encode(result)}`);
