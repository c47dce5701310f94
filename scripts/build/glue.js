/**
 * wasm-bindgen writes its glue for one instance. toolsift gives each stateful object its own, so
 * the glue is rewritten as a function that makes an instance. Its loaders are dropped: js/entries replaces them.
 */

/**
 * Splits text where a pattern first matches. A miss fails the build: the generator has changed.
 * @param {string} text
 * @param {RegExp} pattern
 * @returns {[string, string]}
 */
function splitAt(text, pattern) {
  const position = text.search(pattern);
  if (position < 0) throw new Error(`wasm-bindgen's output no longer matches ${pattern}: update ${import.meta.url}`);
  return [text.slice(0, position), text.slice(position)];
}

/**
 * @param {string} code
 * @param {RegExp} pattern Its first group is a name.
 * @returns {string[]}
 */
function namesIn(code, pattern) {
  return Array.from(code.matchAll(pattern), ([, name = ""]) => name);
}

const BINDING = /^export (?:class|function) (\w+)/gm;
const TYPE = /^export (?:interface|type) (\w+)/gm;

/**
 * @param {string} glue wasm-bindgen's `--target web` module.
 * @returns {string} A module whose default export makes an instance of compiled code.
 */
export function asFactory(glue) {
  const [body] = splitAt(glue, /^async function __wbg_load\(/m);
  for (const needed of [/^function __wbg_get_imports\(\)/m, /^function __wbg_finalize_init\(instance, module\)/m]) {
    splitAt(body, needed);
  }
  return `export default function bind(module) {
${body.replace(/^export /gm, "")}
__wbg_finalize_init(new WebAssembly.Instance(module, __wbg_get_imports()), module);
return { ${namesIn(body, BINDING).join(", ")} };
}
`;
}

/**
 * @param {string} declarations wasm-bindgen's types for one module.
 * @returns {[types: string, bindings: string]}
 */
function partsOf(declarations) {
  const [withoutLoaders] = splitAt(declarations.replace(/^\/\* [te]slint.*\n/gm, ""), /^export type InitInput\b/m);
  return splitAt(withoutLoaders, /^(\/\*\*\n( \*.*\n)+)?export (class|function) /m);
}

/**
 * @param {string} declarations wasm-bindgen's types for one module.
 * @returns {string} Those of its bindings, and of the function that makes an instance.
 */
export function declarationsOf(declarations) {
  const [types, bindings] = partsOf(declarations);
  const members = namesIn(bindings, BINDING).map((name) => `${name}: typeof ${name};`);
  return `import type { ${namesIn(types, TYPE).join(", ")} } from "./types.js";
${bindings}
export interface Core { ${members.join(" ")} }
export function instantiate(): Core;
`;
}

/**
 * @param {string[]} declarations wasm-bindgen's types for each module, which repeat those of the core.
 * @returns {string} Each type once.
 */
export function sharedTypes(declarations) {
  const types = declarations.flatMap((text) => partsOf(text)[0].split(/(?<=^(?:\}|export .*;|\};))\n+/m));
  return [...new Set(types.map((type) => type.trim()))].join("\n\n");
}
