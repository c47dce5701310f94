import type { Budget } from "../generated/types.js";
import { type Core, sharedCore } from "./instance.js";
import { Tape } from "./tape.js";

type Read<Result> = (bytes: Uint8Array) => Result;

/** A setting that the core states, fetched on first use. */
export function fromCore<Setting>(ask: (core: Core) => Setting): () => Setting {
  let setting: Setting | undefined;
  return () => {
    setting ??= ask(sharedCore());
    return setting;
  };
}

export const optionsBudget: () => Budget = fromCore((core) => core.optionsBudget());

/** Lends `read` one value as a tape. */
export function sendValue<Result>(value: unknown, budget: Budget, read: Read<Result>): Result {
  return Tape.send((tape) => tape.value(value, budget), read);
}

/** Lends `read` an array as a tape, with a budget for each item. */
export function sendEach<Result>(items: readonly unknown[], budget: Budget, read: Read<Result>): Result {
  return Tape.send((tape) => {
    const count = items.length;
    tape.array(count);
    for (let position = 0; position < count; position++) tape.value(items[position], budget);
  }, read);
}

/** Lends `read` an options object as a tape. Take the callbacks out first. */
export function sendOptions<Result>(options: unknown, read: Read<Result>): Result {
  return Tape.send((tape) => tape.strictly(options ?? {}, optionsBudget()), read);
}
