// The fixtures are one session as real exporters wrote it: see tests/traces/write-fixtures.js.

import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

export const fixturePath = (name) => fileURLToPath(new URL(`fixtures/${name}`, import.meta.url));

export const fixture = (name) => readFileSync(fixturePath(name), "utf8");

/** The calls that every fixture holds. */
export const calls = fixture("calls.jsonl")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));

export const FORMATS = {
  "calls.jsonl": "calls",
  "otlp.json": "otlp",
  "otlp-lines.jsonl": "otlp",
  "zipkin.json": "zipkin",
  "jaeger.json": "jaeger",
  "python-console.txt": "python-console",
};
