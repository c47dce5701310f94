import base64 from "toolsift.wasm?base64";
import { useModule } from "../core/instance.js";

function decode(text: string): Uint8Array<ArrayBuffer> {
  // Through globalThis, so that no bundler adds a Buffer polyfill.
  if (globalThis.Buffer) return globalThis.Buffer.from(text, "base64");
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let position = 0; position < bytes.length; position++) bytes[position] = binary.charCodeAt(position);
  return bytes;
}

useModule(new WebAssembly.Module(decode(base64)));

export * from "../index.js";
