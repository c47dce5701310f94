// Sends the scenario through dd-trace to DD_TRACE_AGENT_URL. It patches globals, so it gets a process.

import ddTrace from "dd-trace";
import { emitSpans } from "./spans.js";

const { TracerProvider } = ddTrace.init({ service: "billing", plugins: false, flushInterval: 0 });
const provider = new TracerProvider();
provider.register();
emitSpans(provider.getTracer("scenario"));
