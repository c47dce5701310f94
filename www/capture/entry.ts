/** The parts of a HAR entry that are read. DevTools reports a finished request in the same shape. */
export interface Entry {
  startedDateTime?: string;
  time?: number;
  request?: { method?: string; url?: string; headers?: Header[]; postData?: { text?: string } };
  response?: { status?: number; headers?: Header[]; content?: { mimeType?: string; text?: string; encoding?: string } };
}

interface Header {
  name: string;
  value: string;
}

/** A JSON-RPC message. It comes from the network, so any member may be of another type. */
export interface Message {
  id?: unknown;
  method?: unknown;
  params?: { name?: unknown; arguments?: Record<string, unknown> };
  result?: { isError?: unknown; resultType?: unknown; tools?: unknown };
  error?: unknown;
}

/** A cheap test, which spares the page's other requests from having their replies read. */
export function mayBeMcp({ request, response }: Entry): boolean {
  if (request?.method === "GET") return /^text\/event-stream/i.test(response?.content?.mimeType ?? "");
  return /"tools\\?\/(call|list)"/.test(request?.postData?.text ?? "");
}

export function requestsOf({ request }: Entry): Message[] {
  return messagesIn(request?.postData?.text ?? "");
}

/** The messages of a reply, whether that is JSON or an event stream. */
export function repliesOf(entry: Entry): Message[] {
  const body = bodyOf(entry);
  return /^\s*[[{]/.test(body) ? messagesIn(body) : eventsIn(body).flatMap(({ data }) => messagesIn(data));
}

/** The server that an entry talks to, and the session there, if it has one. */
export function channelOf(entry: Entry): { server: string; session: string } {
  // In the older transport, a stream's first event names the address that requests are posted to.
  const endpoint = entry.request?.method === "GET" && eventsIn(bodyOf(entry)).find(({ type }) => type === "endpoint");
  const url = new URL(endpoint ? endpoint.data : "", entry.request?.url);
  const header = entry.request?.headers?.find(({ name }) => name.toLowerCase() === "mcp-session-id");
  const inUrl = url.searchParams.get("sessionId") ?? url.searchParams.get("session_id");
  return { server: url.origin + url.pathname, session: header?.value ?? inUrl ?? "" };
}

function bodyOf({ response }: Entry): string {
  const { text = "", encoding } = response?.content ?? {};
  if (encoding !== "base64") return text;
  return new TextDecoder().decode(Uint8Array.from(atob(text), (character) => character.charCodeAt(0)));
}

function messagesIn(json: string): Message[] {
  try {
    return [JSON.parse(json)].flat().filter((message) => message?.jsonrpc === "2.0");
  } catch {
    return [];
  }
}

/** Splits an event stream as the HTML standard does (§9.2.6). */
function eventsIn(stream: string): { type?: string; data: string }[] {
  return stream
    .replace(/\r\n?/g, "\n")
    .split("\n\n")
    .map((event) => {
      const lines = event.split("\n");
      const valuesOf = (name: string): string[] =>
        lines.filter((line) => line.startsWith(name)).map((line) => line.slice(name.length).replace(/^ /, ""));
      return { type: valuesOf("event:").at(-1), data: valuesOf("data:").join("\n") };
    });
}
