import { reasonOf } from "../ui/format.js";
import { createService, type Progress, type Service } from "./service.js";

export interface Question {
  id: number;
  method: keyof Service;
  args: unknown[];
}

export type Answer = { id: number; result?: unknown; failure?: string } | { progress: Progress };

const send = (answer: Answer): void => postMessage(answer);
const service = createService((progress) => send({ progress }));

addEventListener("message", async ({ data: { id, method, args } }: MessageEvent<Question>) => {
  try {
    send({ id, result: await (service[method] as (...args: unknown[]) => unknown)(...args) });
  } catch (error) {
    send({ id, failure: reasonOf(error) });
  }
});
