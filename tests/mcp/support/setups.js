// Every way to serve: each SDK and protocol era, over stdio and Streamable HTTP, with and without sessions.

import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { PassThrough } from "node:stream";
import { toNodeHandler } from "@modelcontextprotocol/node";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { MODERN, newClient, v1, v2 } from "./sdks.js";

/** The bearer tokens that the HTTP servers accept. All belong to one OAuth client. */
const GRANTS = {
  alice: { scopes: [], extra: { iss: "https://issuer.test", sub: "user-alice" } },
  bob: { scopes: [], extra: { iss: "https://issuer.test", sub: "user-bob" } },
  admin: { scopes: ["admin"], extra: { iss: "https://issuer.test", sub: "user-admin" } },
  nameless: { scopes: [] },
};

export const ALICE = "https://issuer.test\0user-alice";

function overHttp(makeHandler) {
  return async (t, sdk, factory) => {
    const { handle, notify } = makeHandler(sdk, factory);
    const server = createServer((request, response) => {
      const token = request.headers.authorization?.replace("Bearer ", "");
      if (GRANTS[token]) request.auth = { token, clientId: "shared-app", ...GRANTS[token] };
      handle(request, response);
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    t.after(() => server.close().closeAllConnections());
    const url = new URL(`http://127.0.0.1:${server.address().port}/mcp`);
    const transportFor = (token, path = url, headers = {}) =>
      new sdk.HttpClient(new URL(path, url), {
        requestInit: { headers: { authorization: `Bearer ${token}`, ...headers } },
      });
    return { url, notify, transportFor };
  };
}

const withSessions = overHttp((sdk, factory) => {
  const sessions = new Map();
  async function handle(request, response) {
    let transport = sessions.get(request.headers["mcp-session-id"]);
    if (!transport) {
      const onsessioninitialized = (id) => sessions.set(id, transport);
      transport = new sdk.HttpServer({ sessionIdGenerator: randomUUID, onsessioninitialized });
      await factory().connect(transport);
    }
    await transport.handleRequest(request, response);
  }
  return { handle };
});

const withServerPerRequest = overHttp((sdk, factory) => ({
  async handle(request, response) {
    if (request.method !== "POST") return response.writeHead(405).end();
    const [server, transport] = [factory(), new sdk.HttpServer({ sessionIdGenerator: undefined })];
    response.on("close", () => server.close());
    await server.connect(transport);
    await transport.handleRequest(request, response);
  },
}));

const withHandler = overHttp((sdk, factory) => {
  const handler = sdk.createMcpHandler(factory);
  return { handle: toNodeHandler(handler), notify: handler.notify };
});

/** The stdio framing over pipes, which keeps the server in the test's process. stdio.test.js starts real ones. */
async function overPipes(_t, sdk, factory) {
  function transportFor() {
    const [up, down] = [new PassThrough(), new PassThrough()];
    const transport = new sdk.StdioServer(up, down);
    if (sdk === v2) serveStdio(factory, { transport });
    else factory().connect(transport);
    return new sdk.StdioServer(down, up);
  }
  return { transportFor };
}

function setup(name, sdk, start, traits) {
  return {
    name: `${sdk.name}, ${name}`,
    sdk,
    ...traits,
    /** Serves what the factory makes until the test ends. */
    async serve(t, factory) {
      const { transportFor, ...served } = await start(t, sdk, factory);
      async function connect({ token = "alice", path, headers, prepare, ...options } = {}) {
        const client = newClient(sdk, { ...(traits.isModern && MODERN), ...options });
        prepare?.(client);
        await client.connect(transportFor(token, path, headers));
        t.after(() => client.close());
        return client;
      }
      return { ...served, connect };
    },
  };
}

export const setupsOfSdk1 = (sdk) => [
  setup("stdio", sdk, overPipes, {}),
  setup("HTTP with sessions", sdk, withSessions, { isHttp: true }),
  setup("stateless HTTP", sdk, withServerPerRequest, { isHttp: true, isStateless: true }),
];

export const setupsOfSdk2 = (sdk) => [
  setup("stdio", sdk, overPipes, {}),
  setup("stdio, 2026", sdk, overPipes, { isModern: true }),
  setup("HTTP with sessions", sdk, withSessions, { isHttp: true }),
  setup("stateless HTTP", sdk, withHandler, { isHttp: true, isStateless: true }),
  setup("stateless HTTP, 2026", sdk, withHandler, { isHttp: true, isStateless: true, isModern: true }),
];

export const setups = [...setupsOfSdk1(v1), ...setupsOfSdk2(v2)];

export const httpSetups = setups.filter(({ isHttp }) => isHttp);
export const statelessSetups = setups.filter(({ isStateless }) => isStateless);
export const modernSetups = setups.filter(({ isModern }) => isModern);
