import { type Entry, mayBeMcp } from "./entry.js";

type Request = chrome.devtools.network.Request;

/** Whether the page is running as a DevTools panel. */
export const isPanel = globalThis.chrome?.devtools?.network !== undefined;

/** Reports the inspected page's MCP requests with their replies: those that DevTools has seen, then each new one. */
export function watchRequests(onEntry: (entry: Entry) => void): void {
  // Bodies are fetched in turn, so that calls keep their order.
  let turn = Promise.resolve();
  const report = (request: Request): void => {
    if (!mayBeMcp(request)) return;
    turn = turn.then(() => withBody(request)).then(onEntry);
  };
  chrome.devtools.network.getHAR(({ entries }) => {
    for (const entry of entries as Request[]) if (!isInFlight(entry)) report(entry);
  });
  chrome.devtools.network.onRequestFinished.addListener(report);
}

/** A request that failed has status 0 too, but Chromium says why in `_error`. */
function isInFlight({ response }: Request): boolean {
  return response.status === 0 && !("_error" in response && response._error);
}

function withBody(finished: Request): Promise<Entry> {
  const { startedDateTime, time, request, response } = finished;
  return new Promise((resolve) => {
    finished.getContent((text, encoding) => {
      const content = { mimeType: response.content.mimeType, text: text ?? "", encoding };
      resolve({ startedDateTime, time, request, response: { ...response, content } });
    });
  });
}
