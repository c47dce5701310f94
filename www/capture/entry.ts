import { parseJson } from "../../js/shared/files.js";

/** The parts of a HAR entry that are read. DevTools reports a finished request in the same shape. */
export interface Entry {
  startedDateTime?: string;
  time?: number;
  request?: { method?: string; url?: string; postData?: { text?: string } };
  response?: { status?: number; content?: { mimeType?: string; text?: string; encoding?: string } };
  _eventSourceMessages?: { data?: string }[];
}

/** A cheap test, which spares the page's other requests from having their replies fetched. */
export function isMessage({ request }: Entry): boolean {
  return /"jsonrpc"/.test(request?.postData?.text ?? "");
}

/** Whether it is a stream that may carry the replies to other requests. */
export function isStream({ request, response }: Entry): boolean {
  return request?.method === "GET" && /^text\/event-stream/i.test(response?.content?.mimeType ?? "");
}

/** The same for each report of one request. */
export function keyOf({ startedDateTime, request }: Entry): string {
  return JSON.stringify([startedDateTime, request?.url, request?.postData?.text]);
}

/** Whether an entry tells of tools or servers, which later calls need, and holds no call itself. */
export function isSetUp({ request }: Entry): boolean {
  return !/"tools\\?\/call"/.test(request?.postData?.text ?? "");
}

/** What a server may say of itself and its tools. Nothing in it has been checked. */
interface Result {
  serverInfo?: { name?: unknown };
  tools?: unknown;
  nextCursor?: unknown;
}

/** The results among the JSON-RPC messages that came back, whether as JSON or as events. */
export function resultsIn({ response, _eventSourceMessages: events = [] }: Entry): Result[] {
  const { text = "", encoding } = response?.content ?? {};
  const body = encoding ? new TextDecoder().decode(Uint8Array.from(atob(text), (byte) => byte.charCodeAt(0))) : text;
  const payloads = events.length > 0 ? events.map(({ data = "" }) => data) : body.split(/\r?\n\r?\n(?=[\w:])/);
  return payloads.flatMap((payload) => {
    try {
      return [parseJson(payload)].flat().flatMap((message) => (message as { result?: Result }).result ?? []);
    } catch {
      return [];
    }
  });
}
