// node datadog.js <agent URL> <setup name>

import tracer from "dd-trace";

const [url, setupName] = process.argv.slice(2);
tracer.init({ url, flushInterval: 0 });
tracer.use("modelcontextprotocol-sdk", false);
new tracer.TracerProvider().register();

const { makeCalls } = await import("./canary-calls.js");
await makeCalls(setupName);
