/** The most that a timer takes. One that is given more fires at once. */
export const FOREVER_MS = 2 ** 31 - 1;

/** Waits for the work to end in any way, or for the time to pass. Says whether the work came first. */
export function waitAtMost(milliseconds: number, work: Promise<unknown>): Promise<boolean> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, Math.max(0, Math.min(milliseconds, FOREVER_MS)), false);
    const end = (): void => {
      clearTimeout(timer);
      resolve(true);
    };
    work.then(end, end);
  });
}
