/** Runs a job one at a time. All requests made while it runs are met by one more run. */
export function coalesced(job: () => Promise<void>): () => Promise<void> {
  let running: Promise<void> | undefined;
  let wanted = false;
  async function drain(): Promise<void> {
    try {
      while (wanted) {
        wanted = false;
        await job();
      }
    } finally {
      running = undefined;
    }
  }
  return () => {
    wanted = true;
    running ??= drain();
    return running;
  };
}
