/** @jest-environment jsdom */

const { TextDecoder, TextEncoder } = require("node:util");
const toolsift = require("toolsift");

test("every entry can be imported", () => {
  expect(require("toolsift/mcp").instrument).toBeInstanceOf(Function);
  expect(Object.keys(require("toolsift/otel"))).not.toEqual([]);
});

test("using it names the cause and the cure", async () => {
  const explanation = /no TextEncoder or TextDecoder.*jsdom.*node:util/;
  expect(() => toolsift.generateKey()).toThrow(explanation);
  expect(() => toolsift.createFingerprinter()).toThrow(explanation);
  expect(() => toolsift.readTraces("")).toThrow(explanation);
  await expect(toolsift.createToolIndex([])).rejects.toThrow(explanation);
});

test("the cure works", async () => {
  Object.assign(globalThis, { TextDecoder, TextEncoder });
  const index = await toolsift.createToolIndex([{ name: "get_weather" }, { name: "send_email" }]);
  expect((await index.select("weather")).names).toEqual(["get_weather"]);
  const fingerprinter = toolsift.createFingerprinter({ key: toolsift.generateKey() });
  const attributes = fingerprinter.record("search", { query: "café" }, { principal: "ana" });
  expect(toolsift.readTraces(JSON.stringify({ tool: "search", attributes })).calls[0].attributes).toEqual(attributes);
});
