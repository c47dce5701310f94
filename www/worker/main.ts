import { reasonOf } from "../ui/format.js";
import type { Answer, Question } from "../ui/worker.js";
import { createService, type Progress } from "./service.js";
import { helping } from "./threads.js";

const send = (answer: Answer<Progress>): void => postMessage(answer);
const methods: Record<string, unknown> = { ...createService((progress) => send({ progress })), ...helping };

addEventListener("message", async ({ data: { id, method, args } }: MessageEvent<Question>) => {
  try {
    send({ id, result: await (methods[method] as (...args: unknown[]) => unknown)(...args) });
  } catch (error) {
    send({ id, failure: reasonOf(error) });
  }
});
