import { once } from "node:events";
import { z } from "zod";

export const INFO = { name: "test-server", version: "1.0.0" };

export const text = (value, rest) => ({ content: [{ type: "text", text: value }], ...rest });

/** A `McpServer` with a tool for each way that a call can end. `onRun` hears of each run. */
export function toolServer(sdk, { onRun, ...options } = {}) {
  const server = new sdk.McpServer(INFO, options);
  const add = (name, description, shape, run, annotations) =>
    server.registerTool(name, { description, inputSchema: z.strictObject(shape), annotations }, (args, extra) => {
      const context = sdk.contextOf(extra);
      onRun?.(name, args, context);
      return run(args, context);
    });

  const find = { query: z.string(), limit: z.number().int().optional(), password: z.string().optional() };
  add("find_contacts", "Find people in the address book", find, ({ query }) => text(`found ${query}`), {
    readOnlyHint: true,
  });
  add("send_invoice", "Send a bill to a customer", { to: z.string() }, ({ to }) => text(`no ${to}`, { isError: true }));
  add("crash", "Throw an exception", { reason: z.string() }, ({ reason }) => Promise.reject(new Error(reason)));
  add("wait", "Sleep until cancelled", {}, (_args, { signal }) => once(signal, "abort").then(() => text("woke")));
  return server;
}

/** A server with handlers of its own, as a gateway has. */
export function handlerServer(sdk, { list, call = () => text("ok"), ...options }) {
  const server = new sdk.McpServer(INFO, options);
  server.server.registerCapabilities({ tools: { listChanged: true } });
  server.server.setRequestHandler(sdk.methods.list, ({ params }, extra) => list(params ?? {}, sdk.contextOf(extra)));
  server.server.setRequestHandler(sdk.methods.call, ({ params }, extra) => call(params, sdk.contextOf(extra)));
  return server;
}

/** A tool whose arguments are all text. */
export function tool(name, argumentNames = ["query"], rest = {}) {
  const properties = Object.fromEntries(argumentNames.map((argument) => [argument, { type: "string" }]));
  return { name, description: name.replaceAll("_", " "), inputSchema: { type: "object", properties }, ...rest };
}

/** A `tools/list` handler that gives one tool a page. */
export function paged(tools) {
  return ({ cursor = "0" }) => {
    const next = Number(cursor) + 1;
    return { tools: tools.slice(next - 1, next), ...(next < tools.length && { nextCursor: String(next) }) };
  };
}
