// A small help desk as a real MCP server. It makes the viewer's sample, and answers the extension's test.

import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { z } from "zod";

const ARTICLES = ["refund policy", "reset a password", "shipping delays", "change billing address"];
const CUSTOMERS = { "northwind traders": "cus_1042", "contoso bakery": "cus_2210" };
const REPORTS = ["/srv/reports/2026/q3/eu/refunds-q3.csv"];

const text = (description) => z.string().describe(description);
const ticketId = text("The ticket's id");
const customerId = text("The customer's id");

function found(result, what) {
  if (!result) throw new Error(`No such ${what}`);
  return result;
}

/** Name: description, arguments, and what it does. A tool that throws gives an error result. */
const TOOLS = {
  search_articles: [
    "Search the knowledge base for help articles",
    { query: text("Words in the article's title"), limit: z.number().int().optional() },
    ({ query }) => found(ARTICLES.includes(query.toLowerCase()) && query, "article"),
  ],
  find_customer: [
    "Find a customer by company name",
    { name: text("The company's full name"), region: z.enum(["eu", "us"]).optional() },
    ({ name }) => found(CUSTOMERS[name.toLowerCase()], "customer"),
  ],
  list_invoices: [
    "List a customer's invoices, newest first",
    { customer_id: customerId, cursor: text("Where the previous page ended").optional() },
  ],
  refund_invoice: [
    "Refund an invoice, in full or in part, to the customer's card",
    { invoice_id: text("The invoice's id"), amount: z.number(), reason: text("Shown to the customer") },
    ({ amount }) => found(amount <= 120, "balance"),
  ],
  email_invoice: ["Send a copy of an invoice by e-mail", { invoice_id: text("The invoice's id"), email: z.email() }],
  create_ticket: [
    "Open a support ticket for a customer",
    { customer_id: customerId, subject: text("One line"), priority: z.enum(["low", "normal", "urgent"]) },
  ],
  get_ticket: ["Read a ticket and its comments", { ticket_id: ticketId }],
  assign_ticket: ["Hand a ticket to a team", { ticket_id: ticketId, team: text("The team's name") }],
  tag_ticket: ["Replace a ticket's tags", { ticket_id: ticketId, tags: z.array(z.string()) }],
  close_ticket: ["Close a ticket that is solved", { ticket_id: ticketId, notify: z.boolean().optional() }],
  track_shipment: ["See where a parcel is and when it will arrive", { tracking_number: text("From the carrier") }],
  read_report: [
    "Read a report that was exported as CSV",
    { path: text("The report's full path") },
    ({ path }) => found(REPORTS.includes(path), "file"),
  ],
  reset_password: ["Set a new password for a portal account", { email: z.email(), new_password: z.string() }],
  schedule_call: [
    "Book a phone call with an account manager",
    { customer_id: customerId, day: text("A date"), topic: text("What to discuss") },
  ],
};

/** On SDK 1.x, unless given the class of 2.x. */
export function helpdesk(Server = McpServer) {
  const server = new Server({ name: "helpdesk", version: "1.0.0" });
  for (const [name, [description, shape, run = () => true]] of Object.entries(TOOLS)) {
    server.registerTool(name, { description, inputSchema: z.object(shape) }, (args) => ({
      content: [{ type: "text", text: JSON.stringify(run(args)) }],
    }));
  }
  return server;
}
