// How an index's time and memory grow with its catalog.

import { createToolIndex } from "toolsift";
import { raceAwaiting } from "../support/measure.js";
import { instantEmbedder, madeUpTasks, madeUpTools, vectorOf } from "./workload.js";

/** @type {WebAssembly.Memory | undefined} Each index has its own instance, so the newest is the index's. */
let memory;
WebAssembly.Instance = new Proxy(WebAssembly.Instance, {
  construct(Instance, args) {
    const instance = Reflect.construct(Instance, args);
    memory = instance.exports.memory;
    return instance;
  },
});

const tasks = madeUpTasks();
const embedTasks = instantEmbedder(tasks);
const pool = Array.from({ length: 4096 }, (_, number) => vectorOf(`${number}`));
let drawn = 0;
/** @type {import("toolsift").Embed} */
const embed = (texts, { kind }) =>
  kind === "query" ? embedTasks(texts) : texts.map(() => pool[drawn++ % pool.length] ?? []);

console.log("An index with 384 dimensions, the embedder's time excluded");
await createToolIndex(madeUpTools(2000), { embed });
for (const count of [10_000, 30_000, 100_000]) {
  const tools = madeUpTools(count);
  const start = performance.now();
  const index = await createToolIndex(tools, { embed });
  const seconds = (performance.now() - start) / 1000;
  const bytes = (memory?.buffer.byteLength ?? Number.NaN) / count;
  const [select = 0] = await raceAwaiting([(iteration) => index.select(tasks[iteration % tasks.length])]);
  const figures = `built in ${seconds.toFixed(2)} s, select ${select.toFixed(0)} µs, ${bytes.toFixed(0)} B a tool`;
  console.log(`  ${count.toLocaleString("en").padStart(7)} tools: ${figures} in the module`);
}
