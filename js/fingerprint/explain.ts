import { optionsBudget, sharedCore } from "../core/record.js";
import { Tape } from "../core/tape.js";
import type { Explanation } from "../generated/types.js";
import { checkOptions } from "../host/options.js";
import { argumentBudget } from "./budgets.js";
import { type Caller, callerFields, writeCaller } from "./caller.js";
import { writeKey } from "./keys.js";

/** The key, and where the value appears. Give what `record` was given to get the same bits. */
export interface ExplainOptions {
  /** The master key. */
  key: string | Uint8Array;
  /** Accepts a published test key. */
  allowTestKey?: boolean;
  /** The default is `"toolsift"`. */
  prefix?: string;
  /** The tool's name. The default is empty. */
  tool?: string;
  /** The argument's name. The default is empty. */
  argument?: string;
  /** The default is a fixed caller, so that two explanations can be compared. */
  caller?: Caller;
  /** Explains `fpx` for a value that gets no `fp`. */
  wide?: boolean;
}

const STAND_IN: Caller = { principal: "explain", conversationId: "explain" };

/**
 * Lists each feature of a text or list, and the bit that it sets under a key.
 *
 * @example
 * explainFingerprint("Tea", { key: generateKey() }).features;
 * // [{ feature: "\x02te", bit: 87 }, { feature: "tea", bit: 4 }, { feature: "ea\x03", bit: 51 }]
 */
export function explainFingerprint(value: unknown, options: ExplainOptions): Explanation {
  checkOptions(options);
  const { key, caller = STAND_IN, ...settings } = options;
  const write = (tape: Tape): void => {
    tape.array(4);
    tape.value(value, argumentBudget());
    writeKey(tape, key);
    tape.strictly(settings, optionsBudget());
    writeCaller(tape, callerFields(caller), argumentBudget());
  };
  return Tape.send(write, (input) => sharedCore().explainFingerprint(input));
}
