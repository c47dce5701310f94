interface TrustedTypes {
  createPolicy(name: string, rules: { createScriptURL(): string }): { createScriptURL(input: string): string };
}

// The page's policy forbids turning strings into scripts or markup. This is its one exception.
const { trustedTypes } = globalThis as { trustedTypes?: TrustedTypes };
const WORKER = "worker.js";
const workerUrl = trustedTypes?.createPolicy("worker", { createScriptURL: () => WORKER }).createScriptURL("") ?? WORKER;

export interface Question {
  id: number;
  method: string;
  args: unknown[];
}

export type Answer<Progress> = { id: number; result?: unknown; failure?: string } | { progress: Progress };

/** A worker with these methods. Closing it cancels its work and frees its memory. */
export interface Remote<Methods extends Record<keyof Methods, (...args: never[]) => unknown>> {
  ask<Method extends keyof Methods & string>(
    method: Method,
    ...args: Parameters<Methods[Method]>
  ): Promise<Awaited<ReturnType<Methods[Method]>>>;
  /** Questions that are still open are never answered. */
  close(): void;
}

export function startWorker<Methods extends Record<keyof Methods, (...args: never[]) => unknown>, Progress = never>(
  onProgress?: (progress: Progress) => void,
): Remote<Methods> {
  const worker = new Worker(workerUrl, { type: "module" });
  const open = new Map<number, { resolve(result: unknown): void; reject(error: Error): void }>();
  let lastId = 0;
  let fault: Error | undefined;

  worker.addEventListener("message", ({ data }: MessageEvent<Answer<Progress>>) => {
    if ("progress" in data) return onProgress?.(data.progress);
    if (data.failure === undefined) open.get(data.id)?.resolve(data.result);
    else open.get(data.id)?.reject(new Error(data.failure));
    open.delete(data.id);
  });
  worker.addEventListener("error", () => {
    fault = new Error("the page could not start its worker. If its server has stopped, run toolsift view again.");
    for (const { reject } of open.values()) reject(fault);
  });

  return {
    ask: (method, ...args) =>
      new Promise((resolve, reject) => {
        if (fault) return reject(fault);
        open.set(++lastId, { resolve, reject });
        worker.postMessage({ id: lastId, method, args } satisfies Question);
      }),
    close() {
      worker.terminate();
      open.clear();
    },
  };
}
