// What a search of records answers: about 2 kB of JSON text, with the ids and times that a digest has to mask.

import { createHash } from "node:crypto";
import { CALLS } from "../fingerprint/workload.js";

/** @typedef {import("../fingerprint/workload.js").Arguments} Arguments */
/** @typedef {{ content: { type: "text", text: string }[] }} Result */

const RECORDS_A_PAGE = 8;
const STATES = ["open", "paid", "overdue", "disputed"];
const OWNERS = ["Ana Souza", "Wei Chen", "Priya Nair", "Tom Becker", "Leila Haddad"];
const NOTES = [
  "Asked for a copy of the contract before the next review.",
  "Second reminder sent; the buyer is away until the end of the month.",
  "Shipping address changed, so the order was split in two.",
];

/**
 * @param {Arguments} args
 * @param {number} position
 */
function recordOf({ query }, position) {
  const hash = createHash("sha256").update(`${query} ${position}`).digest();
  const number = hash.readUInt32BE(16);
  return {
    id: hash.toString("hex", 0, 16).replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-"),
    title: `${query}, part ${position + 1}`,
    status: STATES[number % STATES.length],
    owner: OWNERS[number % OWNERS.length],
    amount: (number % 1_000_000) / 100,
    updated_at: new Date(Date.UTC(2025, 0) + number).toISOString(),
    note: NOTES[number % NOTES.length],
  };
}

/** The text of each query's result. They are made beforehand, so that making them hides none of the cost of tracing. */
export const TEXTS = new Map(
  CALLS.map((args, number) => {
    const records = Array.from({ length: RECORDS_A_PAGE }, (_, position) => recordOf(args, position));
    const page = { query: args.query, records, total: 40 + number, has_more: true, took_ms: 3 + (number % 50) };
    return [args.query, JSON.stringify({ ...page, request_id: `req_${(number * 7919).toString(36)}4f` })];
  }),
);

/**
 * @param {Arguments} args
 * @returns {Result}
 */
export const resultOf = ({ query }) => ({ content: [{ type: "text", text: TEXTS.get(query) ?? "" }] });
