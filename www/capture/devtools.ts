import { type Entry, isMessage, isStream, keyOf } from "./entry.js";

type Request = chrome.devtools.network.Request;

/** Whether the page is running as a DevTools panel. */
export const isPanel = globalThis.chrome?.devtools?.network !== undefined;

/** Milliseconds between looks at the open streams. The pause doubles, since a reply may never come. */
const [FIRST_PAUSE, MAX_PAUSE] = [50, 5000];

export interface Watch {
  /** Says whether a call lacks its reply. While one does, streams are reported again as they grow. */
  awaitReplies(isWaiting: boolean): void;
}

/** Reports the inspected page's MCP requests with their replies: those that DevTools has seen, then each new one. */
export function watchRequests(onEntry: (entry: Entry) => void, isWanted = isMessage): Watch {
  const streams = watchStreams(onEntry);
  // Bodies are fetched in turn, so that calls keep their order.
  let turn = Promise.resolve();
  const report = (request: Request): void => {
    // The body of an open stream may come only at its end, so it must not hold up the others.
    if (isStream(request)) void withBody(request).then(streams.report);
    else if (isWanted(request)) turn = turn.then(() => withBody(request)).then(onEntry);
  };
  chrome.devtools.network.getHAR(({ entries }) => {
    for (const entry of entries as Request[]) if (!isInFlight(entry)) report(entry);
  });
  chrome.devtools.network.onRequestFinished.addListener(report);
  return streams;
}

/** DevTools announces no event of an open stream, where HTTP+SSE has its replies. But its log lists those so far. */
function watchStreams(onEntry: (entry: Entry) => void): Watch & { report(stream: Entry): void } {
  const eventsSeen = new Map<string, number>();
  const growthOf = (stream: Entry): number => eventsIn(stream) - (eventsSeen.get(keyOf(stream)) ?? 0);
  let latestWait = 0;

  function report(stream: Entry): void {
    if (growthOf(stream) < 0) return;
    eventsSeen.set(keyOf(stream), eventsIn(stream));
    onEntry(stream);
  }

  async function look(wait: number): Promise<void> {
    for (let pause = FIRST_PAUSE; ; pause = Math.min(2 * pause, MAX_PAUSE)) {
      await new Promise((resolve) => setTimeout(resolve, pause));
      if (wait !== latestWait) return;
      const log = await new Promise<{ entries: Entry[] }>((resolve) => chrome.devtools.network.getHAR(resolve));
      const streams = log.entries.filter(isStream);
      if (streams.length === 0) return;
      for (const stream of streams) if (growthOf(stream) > 0) report(entryOf(stream));
    }
  }

  return {
    report,
    awaitReplies(isWaiting) {
      latestWait++;
      if (isWaiting) void look(latestWait);
    },
  };
}

function eventsIn(stream: Entry): number {
  return stream._eventSourceMessages?.length ?? 0;
}

/** A request that failed has status 0 too, but Chromium says why in `_error`. */
function isInFlight({ response }: Request): boolean {
  return response.status === 0 && !("_error" in response && response._error);
}

function withBody(request: Request): Promise<Entry> {
  return new Promise((resolve) => request.getContent((text, encoding) => resolve(entryOf(request, text, encoding))));
}

/** Leaves out the methods, which cannot be sent to a worker. */
function entryOf(from: Entry, text?: string | null, encoding?: string): Entry {
  const { startedDateTime, time, request, response, _eventSourceMessages } = from;
  const content = { mimeType: response?.content?.mimeType, text: text ?? "", encoding };
  return { startedDateTime, time, request, response: { ...response, content }, _eventSourceMessages };
}
