/** The parts of a HAR entry that are read. DevTools reports a finished request in the same shape. */
export interface Entry {
  startedDateTime?: string;
  time?: number;
  request?: { method?: string; url?: string; postData?: { text?: string } };
  response?: { status?: number; content?: { mimeType?: string; text?: string; encoding?: string } };
  _eventSourceMessages?: unknown[];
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
