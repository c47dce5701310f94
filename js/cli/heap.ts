import { getHeapStatistics, setFlagsFromString } from "node:v8";
import type { TraceCall } from "toolsift";
import { figure } from "../shared/wording.js";
import { Failure } from "./command.js";

/** For the young generation and the program itself. */
const RESERVED_BYTES = 64 << 20;
const CALL_BYTES = 700;
const ATTRIBUTE_BYTES = 150;

/**
 * V8 would grow its young generation to 48 MB, which gains nothing because calls outlive it. A small one is also
 * collected more often, which frees the input's buffers sooner.
 */
export function keepYoungGenerationSmall(): void {
  setFlagsFromString("--semi-space-growth-factor=1");
}

export class HeapFull extends Failure {}

/** V8 aborts when its heap is full. So this estimates each call's memory, and throws a clear error first. */
export class HeapBudget {
  readonly #limit = getHeapStatistics().heap_size_limit;
  #used = RESERVED_BYTES;
  #calls = 0;

  /** Returns a function to call with one file's growing list of calls. It counts the new ones. */
  meter(): (calls: readonly TraceCall[]) => void {
    let weighed = 0;
    return (calls) => {
      for (const { attributes } of calls.slice(weighed)) this.#add(Object.keys(attributes).length);
      weighed = calls.length;
    };
  }

  #add(attributes: number): void {
    this.#used += CALL_BYTES + attributes * ATTRIBUTE_BYTES;
    if (this.#used > this.#limit) {
      throw new HeapFull(
        `there are more calls than Node's heap of ${figure(Math.round(this.#limit / 2 ** 20))} MiB holds, which is ` +
          `about ${figure(this.#calls)}. Analyze fewer at a time, or raise it: NODE_OPTIONS=--max-old-space-size=<MiB>`,
      );
    }
    this.#calls++;
  }
}
