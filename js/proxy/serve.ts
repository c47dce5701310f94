import { type ClientCapabilities, isSpecType, type JSONRPCMessage } from "@modelcontextprotocol/server";
import { type StdioServerTransport, serveStdio } from "@modelcontextprotocol/server/stdio";
import { createFingerprinter, generateKey } from "toolsift";
import { FOREVER_MS, waitAtMost } from "../host/time.js";
import { type Fields, fieldsOf, isFields, META, type Message } from "../mcp/wire/messages.js";
import { messageOf } from "../shared/wording.js";
import { guardingOf } from "./guard.js";
import { Hub } from "./hub.js";
import { logTo } from "./log.js";
import { type Report, reportOf, startAll } from "./report.js";
import { searchOptionsOf } from "./search.js";
import { createServer } from "./server.js";
import type { SessionOptions } from "./session.js";
import { readSettings } from "./settings/index.js";
import type { Source } from "./settings/types.js";
import { withHome } from "./settings/variables.js";
import { whenSignalled } from "./signals.js";
import type { Spans } from "./spans.js";
import { openStdio } from "./stdio.js";
import type { ProxyOptions } from "./types.js";
import type { HostIdentity } from "./upstreams/link.js";

const FLUSH_MS = 1500;
const TASKS_EXTENSION = "io.modelcontextprotocol/tasks";

/** Serves MCP on standard input and output until the input ends or a signal comes, and then stops every server. */
export async function serve(source: Source, options: ProxyOptions): Promise<void> {
  const settings = await readSettings(source, options.search === true);
  for (const { name, reason } of settings.skipped) options.say(`${JSON.stringify(name)} is skipped: ${reason}.`);
  if (settings.file === undefined && settings.rules.fault)
    options.warn(`every tool stays listed in spite of --search, because ${settings.rules.fault.message}`);
  const { transport, backlog } = openStdio();
  const hub = new Hub(settings, options, backlog);
  const spans = wantsSpans() ? (await import("./spans.js")).exportSpans(options.warn) : undefined;

  let identity: HostIdentity | undefined;
  const instrumentation = instrumentationOf(hub, source, spans, options);
  async function report({ waitMs }: Fields): Promise<Report> {
    await waitAtMost(typeof waitMs === "number" ? waitMs : FOREVER_MS, startAll(hub));
    // A search brings out any warning about the hints or the embeddings endpoint.
    await instrumentation.search?.index.rank("tools", {});
    return reportOf(hub, settings, options.warned);
  }
  const { close } = serveStdio(
    async ({ era }) => {
      const instructions = identity ? await hub.instructions(identity, era === "modern") : [];
      return createServer(
        hub,
        { version: options.version, instructions, host: identity?.info.name, isModern: era === "modern", report },
        instrumentation,
      );
    },
    { transport },
  );
  observeMessages(transport, (message) => {
    identity ??= identityOf(message, options.version);
    const { method, params } = message;
    if (method === "server/discover") return;
    const opened = hub.start(identity);
    if (method !== "initialize") hub.host.open();
    if (method === "subscriptions/listen") opened.then(() => hub.hostState.listen(params?.notifications));
  });

  await Promise.race([whenClosed(transport), whenSignalled()]);
  // Calls that are under way end here, and so are logged.
  await waitAtMost(100, close());
  await Promise.all([hub.stop(), spans && waitAtMost(FLUSH_MS, spans.flush())]);
}

function wantsSpans(): boolean {
  const { OTEL_EXPORTER_OTLP_ENDPOINT, OTEL_EXPORTER_OTLP_TRACES_ENDPOINT, OTEL_SDK_DISABLED } = process.env;
  const isOff = OTEL_SDK_DISABLED?.toLowerCase() === "true" || process.env.OTEL_TRACES_EXPORTER === "none";
  return !isOff && Boolean(OTEL_EXPORTER_OTLP_TRACES_ENDPOINT || OTEL_EXPORTER_OTLP_ENDPOINT);
}

function instrumentationOf(hub: Hub, source: Source, spans: Spans | undefined, options: ProxyOptions): SessionOptions {
  const { log, warn } = options;
  // The library knows the key only as an option.
  const onError = (error: Error) => warn(messageOf(error).replace(/^key /, "TOOLSIFT_KEY "));
  const key = process.env.TOOLSIFT_KEY || generateKey();
  return {
    // Over stdio, the caller is whoever started the process.
    principal: "local-user",
    fingerprinter: log !== undefined || spans ? createFingerprinter({ key, onError }) : undefined,
    ...guardingOf(hub.tools, options),
    search: options.search ? searchOptionsOf(hub, options, source) : undefined,
    tracer: spans?.tracer,
    onCall: log === undefined ? undefined : logTo(withHome(log), warn),
    onError,
  };
}

/** From `initialize`, or from any request of a modern host. */
function identityOf({ params }: Message, version: string): HostIdentity {
  const info = params?.clientInfo ?? params?._meta?.[META.clientInfo];
  const capabilities = fieldsOf(params?.capabilities ?? params?._meta?.[META.clientCapabilities]);
  // The proxy does not relay such tasks, so no server may start one.
  const { [TASKS_EXTENSION]: _tasks, ...extensions } = fieldsOf(capabilities.extensions);
  return {
    info: isSpecType.Implementation(info) ? info : { name: "toolsift", version },
    capabilities: { ...capabilities, ...(isFields(capabilities.extensions) && { extensions }) } as ClientCapabilities,
  };
}

/** `serveStdio` handles the first message and `subscriptions/listen` itself, so no handler would see them. */
function observeMessages(transport: StdioServerTransport, listener: (message: Message) => void): void {
  const { onmessage } = transport;
  transport.onmessage = (message: JSONRPCMessage) => {
    listener(message as Message);
    onmessage?.(message);
  };
}

function whenClosed(transport: StdioServerTransport): Promise<void> {
  const { onclose } = transport;
  return new Promise((resolve) => {
    transport.onclose = () => resolve(onclose?.());
  });
}
