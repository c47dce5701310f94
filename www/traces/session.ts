import type { Answer, Question } from "../worker/main.js";
import type { Progress, Service } from "../worker/service.js";

/** A worker that holds one trace. Closing it cancels its work and frees its memory. */
export interface Session {
  ask<Method extends keyof Service>(
    method: Method,
    ...args: Parameters<Service[Method]>
  ): Promise<Awaited<ReturnType<Service[Method]>>>;
  /** Questions that are still open are never answered. */
  close(): void;
}

interface TrustedTypes {
  createPolicy(name: string, rules: { createScriptURL(): string }): { createScriptURL(input: string): string };
}

// The page's policy forbids turning strings into scripts or markup. This is its one exception.
const { trustedTypes } = globalThis as { trustedTypes?: TrustedTypes };
const WORKER = "worker.js";
const workerUrl = trustedTypes?.createPolicy("worker", { createScriptURL: () => WORKER }).createScriptURL("") ?? WORKER;

export function openSession(onProgress?: (progress: Progress) => void): Session {
  const worker = new Worker(workerUrl, { type: "module" });
  const open = new Map<number, { resolve(result: unknown): void; reject(error: Error): void }>();
  let lastId = 0;

  worker.addEventListener("message", ({ data }: MessageEvent<Answer>) => {
    if ("progress" in data) return onProgress?.(data.progress);
    if (data.failure === undefined) open.get(data.id)?.resolve(data.result);
    else open.get(data.id)?.reject(new Error(data.failure));
    open.delete(data.id);
  });
  worker.addEventListener("error", () => {
    const error = new Error("the page could not start its worker. If its server has stopped, run toolsift view again.");
    for (const { reject } of open.values()) reject(error);
  });

  return {
    ask: (method, ...args) =>
      new Promise((resolve, reject) => {
        open.set(++lastId, { resolve, reject });
        worker.postMessage({ id: lastId, method, args } satisfies Question);
      }),
    close() {
      worker.terminate();
      open.clear();
    },
  };
}
