/** After this call, a signal resolves the promise and does not end the process, so the servers can be stopped first. */
export function whenSignalled(): Promise<void> {
  return new Promise((resolve) => {
    for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => resolve());
  });
}
