// Loaded into the proxy, so that the SDK's default timeout of a minute passes in a second.

const { setTimeout } = globalThis;
globalThis.setTimeout = (work, delay, ...rest) => setTimeout(work, delay === 60_000 ? 1000 : delay, ...rest);
