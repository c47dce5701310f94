/** Calls may get no records during a pause, so it starts short and stays well under a minute. */
const FIRST_PAUSE_MS = 1000;
const MAX_PAUSE_MS = 30_000;

/** Spaces out the tries at something that keeps failing. One failure alone causes no pause. */
export interface BackOff {
  isPaused(): boolean;
  fail(): void;
  reset(): void;
}

export function createBackOff(): BackOff {
  let pauseMs = 0;
  let pausedUntil = 0;
  return {
    isPaused: () => Date.now() < pausedUntil,
    fail() {
      pausedUntil = Date.now() + pauseMs;
      pauseMs = Math.min(2 * pauseMs || FIRST_PAUSE_MS, MAX_PAUSE_MS);
    },
    reset() {
      pauseMs = 0;
      pausedUntil = 0;
    },
  };
}
