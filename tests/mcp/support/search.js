/** A call, as the call tool takes it. */
export const through = (call) => ({ name: "call_tool", arguments: call });

export async function found(client, query) {
  const { content } = await client.callTool({ name: "search_tools", arguments: { query } });
  return JSON.parse(content[0].text).tools;
}

export const namesOf = (tools) => tools.map(({ name }) => name);
