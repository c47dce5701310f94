/** `Symbol.dispose`, or the symbol that compilers use in its place where a runtime lacks it. */
export const dispose: typeof Symbol.dispose = Symbol.dispose ?? Symbol.for("Symbol.dispose");
