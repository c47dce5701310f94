// node datadog.js <agent URL> <setup name> [plugin]

import tracer from "dd-trace";

const [url, setupName, plugin] = process.argv.slice(2);
tracer.init({ url, flushInterval: 0 });
if (!plugin) tracer.use("modelcontextprotocol-sdk", false);
new tracer.TracerProvider().register();

const { makeCalls } = await import("./canary-calls.js");
await makeCalls(setupName);
