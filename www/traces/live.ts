import { watchRequests } from "../capture/devtools.js";
import type { Entry } from "../capture/entry.js";
import { coalesced } from "../ui/coalesced.js";
import type { Overview } from "../worker/service.js";
import { type Explorer, explorer } from "./explorer.js";
import { openSession } from "./session.js";

/** The inspected page's calls. They keep coming in while a file is shown in their place. */
export interface Live {
  /** Absent until the first call. */
  current(): { overview: Overview; element: HTMLElement } | undefined;
  clear(): Promise<void>;
}

export function watchPage(onChange: () => void): Live {
  const session = openSession();
  const arrived: Entry[] = [];
  let afresh = false;
  let latest: { overview: Overview; explorer: Explorer } | undefined;

  const sync = coalesced(async () => {
    const isAfresh = afresh;
    afresh = false;
    const overview = await session.ask("capture", arrived.splice(0), isAfresh);
    const kept = isAfresh ? undefined : latest?.explorer;
    latest = overview.summary.calls > 0 ? { overview, explorer: kept ?? explorer(session) } : undefined;
    watch.awaitReplies(Boolean(overview.summary.unanswered));
    onChange();
    await latest?.explorer.update(overview);
  });

  const watch = watchRequests((entry) => {
    arrived.push(entry);
    void sync();
  });

  return {
    current: () => latest && { overview: latest.overview, element: latest.explorer.element },
    clear() {
      afresh = true;
      return sync();
    },
  };
}
