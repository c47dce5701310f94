/** The parts of a HAR entry that are read. DevTools reports a finished request in the same shape. */
export interface Entry {
  startedDateTime?: string;
  time?: number;
  request?: { method?: string; url?: string; postData?: { text?: string } };
  response?: { status?: number; content?: { mimeType?: string; text?: string; encoding?: string } };
}

/** A cheap test, which spares the page's other requests from having their replies fetched. */
export function mayBeMcp({ request, response }: Entry): boolean {
  if (request?.method === "GET") return /^text\/event-stream/i.test(response?.content?.mimeType ?? "");
  return /"jsonrpc"/.test(request?.postData?.text ?? "");
}

/** Whether an entry tells of tools or servers, which later calls need, and holds no call itself. */
export function isSetUp({ request }: Entry): boolean {
  return !/"tools\\?\/call"/.test(request?.postData?.text ?? "");
}
