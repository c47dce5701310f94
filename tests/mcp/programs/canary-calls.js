// Calls with CANARY in every argument, result, error message, principal and conversation id.

import { createFingerprinter, generateKey } from "toolsift";
import { instrument } from "toolsift/mcp";
import { toolServer } from "../support/servers.js";
import { setups } from "../support/setups.js";

export const fingerprinter = createFingerprinter({ key: generateKey() });

/** Makes five calls in the setup of this name, and prints the session id. */
export async function makeCalls(setupName, sdkOptions) {
  const { sdk, serve } = setups.find(({ name }) => name === setupName);
  const cleanups = [];
  const options = { fingerprinter, principal: () => "CANARY-user", conversationId: "CANARY-conversation" };
  const factory = () => instrument(toolServer(sdk, sdkOptions), options);
  const { connect } = await serve({ after: (cleanup) => cleanups.unshift(cleanup) }, factory);
  const client = await connect({ ...sdkOptions, prepare: (client) => instrument(client, options) });
  await client.listTools();
  for (const [name, args] of [
    ["find_contacts", { query: "CANARY-query", password: "CANARY-password", limit: "CANARY-limit" }],
    ["find_contacts", { query: "CANARY-query" }],
    ["send_invoice", { to: "CANARY-to", "CANARY-name": "CANARY-undeclared" }],
    ["crash", { reason: "CANARY-reason" }],
    ["crash", "CANARY-malformed"],
  ]) {
    await client.callTool({ name, arguments: args }).catch(() => {});
  }
  console.log(client.transport.sessionId);
  for (const cleanup of cleanups) await cleanup();
}
