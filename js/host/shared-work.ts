/**
 * Work that one caller starts and others wait for.
 *
 * On Cloudflare Workers, work dies with the request that started it, and its promise never settles. So the starter runs
 * a heartbeat timer, which dies with it, and a waiter that sees no beat gives up and does the work itself. Beats are
 * counted and not timed, because a busy thread delays the starter and the waiter alike.
 */
export interface SharedWork {
  /** True when the work has ended, false if it never will. */
  wait(): Promise<boolean>;
}

const PULSE_MS = 100;
const BEATS_MISSED = 3;

/** `work` must not reject: failures are the starter's to report. */
export function share(work: Promise<unknown>): SharedWork {
  let beats = 0;
  const pulse = setInterval(() => beats++, PULSE_MS);
  const stop = () => clearInterval(pulse);
  work.then(stop, stop);

  function wait(): Promise<boolean> {
    return new Promise((resolve) => {
      let heard = beats;
      const end = (hasEnded: boolean) => {
        clearInterval(watch);
        resolve(hasEnded);
      };
      const watch = setInterval(() => {
        if (beats === heard) end(false);
        heard = beats;
      }, PULSE_MS * BEATS_MISSED);
      work.then(
        () => end(true),
        () => end(false),
      );
    });
  }

  return { wait };
}
