/**
 * wasm-bindgen writes its glue for one instance. toolsift gives each stateful object its own, so
 * the glue is rewritten as a function that makes an instance. Its loaders go: the entries replace them.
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
 * @param {string} glue wasm-bindgen's `--target web` module.
 * @param {string} declarations Its types.
 * @returns {Record<string, string>} The files of js/generated, by name.
 */
export function asFactory(glue, declarations) {
  const [body] = splitAt(glue, /^async function __wbg_load\(/m);
  for (const needed of [/^function __wbg_get_imports\(\)/m, /^function __wbg_finalize_init\(instance, module\)/m]) {
    splitAt(body, needed);
  }
  const names = Array.from(body.matchAll(/^export (?:class|function) (\w+)/gm), ([, name]) => name);

  const [withoutLoaders] = splitAt(declarations, /^export type InitInput\b/m);
  const [types, bindings] = splitAt(withoutLoaders, /^(\/\*\*\n( \*.*\n)+)?export (class|function) /m);
  const typeNames = Array.from(types.matchAll(/^export (?:interface|type) (\w+)/gm), ([, name]) => name);

  return {
    "bindings.js": `export function instantiate(module) {
${body.replace(/^export /gm, "")}
__wbg_finalize_init(new WebAssembly.Instance(module, __wbg_get_imports()), module);
return { ${names.join(", ")} };
}
`,
    "bindings.d.ts": `import type { ${typeNames.join(", ")} } from "./types.js";
${bindings}
export interface Core { ${names.map((name) => `${name}: typeof ${name};`).join(" ")} }
export function instantiate(module: object): Core;
`,
    "types.ts": types.replace(/^\/\* [te]slint.*\n/gm, ""),
  };
}
