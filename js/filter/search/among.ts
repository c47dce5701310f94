// How a server's search mode asks an index about one caller's tools, given as an array that never changes.
// The symbols are registered, since each subpath is a bundle of its own.

/** An option of `rank`: the tools to rank in place of the index's own. An index that takes it has this key too. */
export const AMONG: unique symbol = Symbol.for("toolsift.among");

export const REQUIRED_AMONG: unique symbol = Symbol.for("toolsift.requiredAmong");

export interface KnowsRequirements {
  /** The names of those other `tools` that the named ones were declared to require. */
  [REQUIRED_AMONG](tools: readonly unknown[], names: readonly string[]): Promise<string[]>;
}
