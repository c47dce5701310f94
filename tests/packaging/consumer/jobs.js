// Every job of the package in one function, whose result must be equal in every runtime.

const text = { type: "string" };
const tools = [
  { name: "search_contacts", description: "Find people by name", inputSchema: { properties: { name: text } } },
  { name: "create_invoice", description: "Bill a customer", inputSchema: { properties: { customer_id: text } } },
  { name: "get_weather", description: "查询城市天气预报", inputSchema: { properties: { city: text } } },
];

function embed(texts) {
  return texts.map((words) => Array.from("abcdefghijklmnopqrstuvwxyz", (letter) => words.split(letter).length - 0.9));
}

export default async function run(toolsift) {
  const onError = (error) => {
    throw error;
  };
  const key = Uint8Array.from({ length: 32 }, (_, position) => 0x20 + position);
  const fingerprinter = toolsift.createFingerprinter({ key, allowTestKey: true, tools, onError });
  const caller = { principal: "someone", conversationId: "talk" };
  const calls = ["Straße 1", "Straße 1", "Straße 1", "Straße 12"].map((name, time) => ({
    tool: "search_contacts",
    attributes: fingerprinter.record("search_contacts", { name }, caller),
    failed: time < 3,
    time,
  }));
  const traces = toolsift.readTraces(calls.map((call) => JSON.stringify(call)).join("\n"));

  const guard = toolsift.createLoopGuard({ onError });
  const verdicts = calls.map(() => guard.observe({ tool: "search_contacts", arguments: {} }, { failed: true }).action);

  const keywords = await toolsift.createToolIndex(tools);
  const hybrid = await toolsift.createToolIndex(tools, { embed, model: "letters", onError });
  const keep = toolsift.createSemanticToolFilter({ embed, threshold: 1, onError });
  const asked = { runContext: { query: "create_invoice: Bill a customer" } };

  return {
    calls,
    findings: toolsift.analyze(traces.calls).findings.map(({ kind }) => kind),
    verdicts,
    selected: (await keywords.select("天气")).names,
    ranked: (await hybrid.rank("bill a customer")).map(({ name, score, cosine }) => [name, score, cosine]),
    snapshot: Array.from(hybrid.snapshot()),
    kept: await Promise.all(tools.map((tool) => keep(asked, tool))),
    keyBytes: toolsift.loadKey(toolsift.generateKey()).length,
  };
}
