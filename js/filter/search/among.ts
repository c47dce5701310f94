/**
 * An option of `rank`: the tools to rank in place of the index's own, as an array that never changes.
 * An index that takes it has this key too. It is registered, since each subpath is a bundle of its own.
 */
export const AMONG: unique symbol = Symbol.for("toolsift.among");
