import type { Mode, PlanEntry } from "../generated/types.js";
import type { MaskResult } from "../host/answer.js";
import type { OnError } from "../host/report.js";
import type { ToolList } from "../host/tools.js";
import type { Caller } from "./caller.js";

/** How to record one argument: a mode, or a mode with details. */
export type Rule =
  | Mode
  | {
      mode: Mode;
      /** For `value`: what may be recorded as it is. With no `range` either, the schema's set and booleans. */
      values?: readonly (string | number | boolean)[];
      /** For `value`: the lowest and highest whole number that may be recorded as it is. */
      range?: readonly [number, number];
      /** `false` keeps the hash and leaves out the fingerprint. */
      fp?: boolean;
    };

/** Rules by tool name, or `"*"` for every tool, then by argument name. */
export type Rules = Readonly<Record<string, Readonly<Record<string, Rule>>>>;

/** One call's records and their status, as flat span attributes. */
export type RecordAttributes = Record<string, string | number>;

/** The options of `createFingerprinter`. */
export interface FingerprinterOptions {
  /** The 32-byte master key, as bytes, base64url, base64 or hex. Without a valid one there are no hashes. */
  key?: string | Uint8Array | undefined;
  /** What attribute names start with. The default is `"toolsift"`. */
  prefix?: string | undefined;
  /** The tools whose schemas decide each argument's mode. Without them, names and values decide. */
  tools?: ToolList<unknown> | undefined;
  /** Modes that replace the defaults. */
  rules?: Rules | undefined;
  /** Gives longer text and small nested values an `fpx`. The default is `false`. */
  wide?: boolean | undefined;
  /**
   * Removes from a result or an error any other parts that differ on every call, before it is hashed. If it returns
   * `undefined`, that answer gets no digest.
   */
  maskResult?: MaskResult | undefined;
  /** Accepts a published test key. The default is `false`. */
  allowTestKey?: boolean | undefined;
  /** Called for a bad key, an unreadable tool or call, and a rule that matches nothing. */
  onError?: OnError | undefined;
}

/** Turns tool arguments into records that can be compared but not read. Disposing of it erases the key. */
export interface Fingerprinter extends Disposable {
  /** What attribute names start with. */
  readonly prefix: string;
  /** Eight hex digits that tell keys apart and are safe to log; absent with no key. */
  readonly keyId: string | undefined;
  /** The span attributes for one call. It never throws: in doubt, it records less. */
  record(toolName: string, args: unknown, caller?: Caller): RecordAttributes;
  /**
   * The span attributes for a call's result or error, to put beside those of `record`. There are none for a tool that
   * hands out secrets. `failed` says whether `result` is an error. It never throws.
   *
   * Pass `args` so that secrets which the answer repeats are left out of its digest. An error then also gets a second
   * digest, which leaves out the arguments that it quotes.
   */
  recordResult(toolName: string, result: unknown, caller?: Caller, args?: unknown, failed?: boolean): RecordAttributes;
  /**
   * A copy of a span's attributes, without any record that this fingerprinter could not have written for the tool.
   * `<prefix>.arg_trace_dropped` counts those that were removed.
   */
  validate<Value>(toolName: string, attributes: Readonly<Record<string, Value>>): Record<string, Value | number>;
  /** Replaces every tool. */
  setTools(tools: ToolList<unknown>): void;
  /** Adds tools, replacing those of the same name and keeping the others. */
  addTools(tools: ToolList<unknown>): void;
  /** Each declared argument's mode and the reason for it, for a privacy review. */
  plan(): PlanEntry[];
}
