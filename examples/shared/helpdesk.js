// The tools that the example servers offer. Nothing here knows of toolsift.

import { McpServer } from "@modelcontextprotocol/server";
import { z } from "zod";

const TICKETS = [
  { id: 1, customer: "Northwind", subject: "Invoice is wrong" },
  { id: 2, customer: "Northwind", subject: "Cannot log in" },
  { id: 3, customer: "Contoso", subject: "Parcel is late" },
];

/**
 * @param {unknown[]} found
 * @returns {import("@modelcontextprotocol/server").CallToolResult}
 */
function answer(found) {
  const isError = found.length === 0;
  return { content: [{ type: "text", text: isError ? "Nothing was found." : JSON.stringify(found) }], isError };
}

/**
 * @template {z.ZodRawShape} Shape
 * @param {string} name
 * @param {string} description
 * @param {Shape} shape
 * @param {(args: z.infer<z.ZodObject<Shape>>) => unknown[]} find
 */
function tool(name, description, shape, find) {
  const inputSchema = z.object(shape);
  return {
    name,
    description,
    inputSchema,
    run: (/** @type {unknown} */ args) => answer(find(inputSchema.parse(args))),
  };
}

export const TOOLS = [
  tool("find_tickets", "Find a customer's support tickets", { customer: z.string() }, ({ customer }) =>
    TICKETS.filter((ticket) => ticket.customer === customer),
  ),
  tool("read_ticket", "Read one ticket by its number", { id: z.number().int() }, ({ id }) =>
    TICKETS.filter((ticket) => ticket.id === id),
  ),
  tool("track_parcel", "Say where a shipped order is", { order_id: z.string() }, () => ["At the depot"]),
  tool("opening_hours", "Say when the phone line is open", {}, () => ["Weekdays, 9 to 17"]),
];

/** @returns {McpServer} */
export function createHelpdesk() {
  const server = new McpServer({ name: "helpdesk", version: "1.0.0" });
  for (const { name, description, inputSchema, run } of TOOLS) {
    server.registerTool(name, { description, inputSchema, annotations: { readOnlyHint: true } }, run);
  }
  return server;
}
