import { createFingerprinter, generateKey } from "toolsift";

const START = Date.UTC(2026, 0, 1);

/** @typedef {{ tool: string, query: string, id: string, failed: boolean, scope: number }} Plan */

/** @param {number} number */
const scattered = (number) => (Math.imul(number + 1, 0x9e3779b1) >>> 0).toString(36);

/** @param {boolean} failed @param {number} position */
export const answer = (failed, position) => (failed ? "not found" : { rows: position });

/** @type {(position: number) => Plan} */
export const TYPICAL = (position) => ({
  tool: `tool_${position % 7 ? position % 3 : position % 10}`,
  query: `invoice ${scattered(position >> 1)}`,
  id: scattered(position >> 3),
  failed: position % 5 === 0,
  scope: Math.floor(position / 10),
});

/** @type {Record<string, (position: number) => Plan>} */
export const WORKLOADS = {
  "ten calls a scope, ten tools": TYPICAL,
  "one scope and tool, half corrections": (position) => ({
    tool: "search",
    query: `${position % 2 ? "invoice" : "invoce"} ${scattered(position >> 1)}`,
    id: scattered(position >> 1),
    failed: position % 2 === 0,
    scope: 0,
  }),
  "one scope and tool, one retry loop": () => ({ tool: "search", query: "invoice", id: "7", failed: true, scope: 0 }),
};

/**
 * Calls of three arguments and an answer, as `onCall` gives them.
 * @param {(position: number) => Plan} plan
 * @param {number} size
 */
export function* callsOf(plan, size) {
  const fingerprinter = createFingerprinter({ key: generateKey() });
  const id = (/** @type {number} */ number, /** @type {number} */ width) =>
    (number + 1).toString(16).padStart(width, "0");
  for (let position = 0; position < size; position++) {
    const { tool, query, id: project, failed, scope } = plan(position);
    const caller = { principal: "user", conversationId: `${scope}` };
    const attributes = fingerprinter.record(tool, { query, project_id: project, limit: 20 }, caller);
    Object.assign(attributes, fingerprinter.recordResult(tool, answer(failed, position), caller));
    const time = START + position * 100;
    yield {
      server: "crm",
      tool,
      attributes,
      failed,
      time,
      endTime: time + 50,
      traceId: id(scope, 32),
      spanId: id(position, 16),
    };
  }
}
