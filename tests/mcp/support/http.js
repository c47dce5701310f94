import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

/** A loopback endpoint that takes and gives JSON, until the test ends. Returns its URL. */
export async function jsonEndpoint(t, answer) {
  const server = createServer(async (request, response) =>
    response.end(JSON.stringify(await answer(await json(request)))),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

/** An OTLP collector, and the payloads that it has got. */
export async function collector(t) {
  const payloads = [];
  const url = await jsonEndpoint(t, (payload) => payloads.push(JSON.stringify(payload)) && {});
  return { url, received: () => payloads.join("\n") };
}
