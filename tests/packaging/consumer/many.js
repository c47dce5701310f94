// More live objects than Chromium allows WebAssembly memories.

import { createFingerprinter } from "./node_modules/toolsift/dist/index.js";

const key = new Uint8Array(32).fill(7);
const all = Array.from({ length: 200 }, (_, number) => createFingerprinter({ key, prefix: `p${number}` }));
const caller = { principal: "someone" };
globalThis.result = all.filter((one) => one.record("tool", {}, caller)[`${one.prefix}.arg_tracing`] === "ok").length;
