import { type Call, createFingerprinter, type Fingerprinter, generateKey } from "toolsift";
import { counted } from "../../js/shared/wording.js";
import { channelOf, type Entry, type Message, mayBeMcp, repliesOf, requestsOf } from "./entry.js";

/** A call whose reply may not have been seen. Until it is, the call does not count as failed. */
export type CapturedCall = Call & { unanswered?: boolean };

/** Turns HTTP traffic into calls. Of the arguments it keeps only their records. */
export interface Capture {
  /** Takes a finished request. It may be malformed, or one that was added before. */
  add(entry: Entry): void;
  calls(): CapturedCall[];
  /** What the calls leave out. */
  problems(): string[];
  /** Forgets the calls, and keeps the tool lists. */
  clear(): void;
}

/** A server's tools as far as they were listed, and the fingerprinter that knows them. */
interface Catalog {
  tools: Map<unknown, object>;
  fingerprinter: Fingerprinter;
}

export function createCapture(): Capture {
  const options = { key: generateKey(), wide: true };
  // Classifies by name and type, for calls to a tool that was not seen in any list.
  const withoutSchemas = createFingerprinter(options);
  const catalogs = new Map<string, Catalog>();
  const calls = new Map<string, CapturedCall>();
  // A reply may come on another stream than its request, and that stream may be read first or last.
  const waiting = new Map<string, (reply: Message) => void>();
  const unclaimed = new Map<string, Message>();
  let unreadable = 0;

  function learnTools(server: string, tools: unknown): void {
    if (!Array.isArray(tools)) return;
    const catalog = catalogs.get(server) ?? { tools: new Map(), fingerprinter: createFingerprinter(options) };
    catalogs.set(server, catalog);
    for (const tool of tools) catalog.tools.set(tool?.name, tool);
    catalog.fingerprinter.setTools([...catalog.tools.values()]);
  }

  /** Records a call, and returns what settles it. */
  function startCall(entry: Entry, { id, params }: Message, server: string, session: string): (reply: Message) => void {
    const tool = String(params?.name);
    const catalog = catalogs.get(server);
    const fingerprinter = catalog?.tools.has(tool) ? catalog.fingerprinter : withoutSchemas;
    const attributes = fingerprinter.record(tool, params?.arguments, { principal: server, sessionId: `id:${session}` });
    // Status 0 is a request that was cancelled or never reached the server.
    const status = entry.response?.status ?? 0;
    const refused = status === 0 || status >= 400;
    const call: CapturedCall = { tool, attributes, failed: refused, unanswered: !refused, ...timesOf(entry) };

    const identity = JSON.stringify([server, session, id, entry.startedDateTime ?? calls.size]);
    calls.set(identity, call);
    return ({ result, error }) => {
      // The client sends the same call again with the input, and that one carries the outcome.
      if (result?.resultType === "input_required") calls.delete(identity);
      Object.assign(call, { failed: error !== undefined || result?.isError === true, unanswered: false });
    };
  }

  function read(entry: Entry): void {
    const { server, session } = channelOf(entry);
    const keyOf = ({ id }: Message): string => JSON.stringify([server, session, id]);
    const requests = requestsOf(entry);
    const replies = repliesOf(entry).filter(({ method }) => method === undefined);
    for (const request of requests) {
      if (request.method === "tools/list")
        waiting.set(keyOf(request), ({ result }) => learnTools(server, result?.tools));
      if (request.method === "tools/call") waiting.set(keyOf(request), startCall(entry, request, server, session));
    }
    for (const reply of replies) unclaimed.set(keyOf(reply), withoutContent(reply));
    for (const key of [...requests, ...replies].map(keyOf)) {
      const [settle, reply] = [waiting.get(key), unclaimed.get(key)];
      if (!settle || !reply) continue;
      waiting.delete(key);
      unclaimed.delete(key);
      settle(reply);
    }
  }

  return {
    add(entry) {
      try {
        if (mayBeMcp(entry)) read(entry);
      } catch {
        unreadable++;
      }
    },
    calls: () => [...calls.values()],
    problems() {
      const unanswered = [...calls.values()].filter((call) => call.unanswered).length;
      return [
        unreadable > 0 && `${counted(unreadable, "request")} could not be read.`,
        unanswered > 0 &&
          `No reply was seen for ${counted(unanswered, "call")}, so no failure is counted there. ` +
            "A reply shows once its stream has ended, and a HAR file must be saved with content.",
      ].filter((problem) => problem !== false);
    },
    clear() {
      calls.clear();
      unreadable = 0;
    },
  };
}

function timesOf({ startedDateTime = "", time: elapsed }: Entry): { time?: number; endTime?: number } {
  const time = Date.parse(startedDateTime);
  if (Number.isNaN(time)) return {};
  return typeof elapsed === "number" && elapsed >= 0 ? { time, endTime: time + elapsed } : { time };
}

function withoutContent({ result, error }: Message): Message {
  const { isError, resultType, tools } = result ?? {};
  return { result: { isError, resultType, tools }, error: error ? true : undefined };
}
