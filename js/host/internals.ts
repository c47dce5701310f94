/** A hidden member of some exports, for the subpaths, the command and the viewer, which are bundled apart from the core. */
export const INTERNALS: unique symbol = Symbol.for("toolsift.internals");

export interface Internals {
  /** The tool's name for a tool's span, "" for one that names no tool, and `undefined` for any other. */
  toolOfSpan(name: string, attributes: Readonly<Record<string, unknown>>): string | undefined;
  /** A short hash of what a model reads of a tool, in any provider's shape. */
  definitionHash(tool: unknown): string;
}

export function internalsOf(createFingerprinter: object): Internals {
  return (createFingerprinter as { [INTERNALS]: Internals })[INTERNALS];
}
