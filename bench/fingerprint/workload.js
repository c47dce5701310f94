// One typical call: two short texts, an id and a five-item list, different each time.

export const KEY = Uint8Array.from({ length: 32 }, (_, position) => position * 5 + 3);
export const PREFIX = "airbyte.mcp";
export const CALLER = {
  principal: "https://issuer.example\0user-1",
  sessionId: "3f1c9c1e-6d0b-4c57-9f0e-0d5b1f6a7c21",
};

const text = { type: "string" };
const properties = { query: text, name: text, workspace_id: text, fields: { type: "array", items: text } };
export const TOOL = { name: "search_records", inputSchema: { type: "object", properties } };

const WORDS = "invoices Contacts overdue shipping customer Report quarterly accounts pipeline renewal owner".split(" ");

/** @typedef {{ query: string, name: string, workspace_id: string, fields: string[] }} Arguments */

/** @type {Arguments[]} */
export const CALLS = Array.from({ length: 1000 }, (_, number) => {
  const word = (/** @type {number} */ step) => WORDS[(number * step + step * step) % WORDS.length] ?? "";
  return {
    query: `${word(1)} ${word(2)} ${2000 + number}`,
    name: `${word(3)} ${number}`,
    workspace_id: `7c9e6679-7425-40de-944b-${String(number * 7919).padStart(12, "0")}`,
    fields: [4, 5, 6, 7, 8].map((step) => `${word(step)}_${step}`),
  };
});

/**
 * @param {number} iteration
 * @returns {Arguments}
 */
export const callAt = (iteration) => /** @type {Arguments} */ (CALLS[iteration % CALLS.length]);
