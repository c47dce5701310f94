// Runs the servers that the manual prints, as a new user would.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { analyze, readTraces } from "toolsift";
import { KEY } from "./support/observe.js";
import { newClient, v1, v2 } from "./support/sdks.js";
import { namesOf } from "./support/search.js";

function samplesOf(page) {
  const text = readFileSync(new URL(`../../docs/${page}.md`, import.meta.url), "utf8");
  return Array.from(text.matchAll(/^```js\n(.*?)^```/gms), ([, code]) => code);
}

const [overStdio, overHttp, spansToFile] = samplesOf("tracing");
const [forTwoAgents] = samplesOf("mcp");
const env = { TOOLSIFT_KEY: KEY };

/** Node's arguments to run a sample with this suite's packages, in any folder. */
function argsFor(sample) {
  const linked = sample.replace(/from "(.+?)";/g, (_, name) => `from "${import.meta.resolve(name)}";`);
  return ["--input-type=module", "--eval", linked];
}

/** The server's sample after the one for spans, without the lines that both have. */
function withSpans(server) {
  return (
    spansToFile + server.replace(/^(import \{ (appendFileSync|createFingerprinter) \}|const fingerprinter).*/gm, "")
  );
}

function newFolder(t) {
  const folder = mkdtempSync(join(tmpdir(), "toolsift-manual-"));
  t.after(() => rmSync(folder, { recursive: true }));
  return folder;
}

async function connect(t, transport) {
  const client = newClient(v2);
  await client.connect(transport);
  t.after(() => client.close());
  return client;
}

/** Starts a sample on a free port. Returns a function that connects to one of its paths. */
async function listen(t, sample, cwd) {
  const listening = '.listen(0, "127.0.0.1", function () { console.log(this.address().port); })';
  const args = argsFor(sample.replace('.listen(3000, "127.0.0.1")', listening));
  const server = spawn(process.execPath, args, { cwd, env, stdio: ["ignore", "pipe", "inherit"] });
  t.after(() => server.kill());
  const [port] = await Promise.race([once(server.stdout, "data"), once(server, "exit").then(assert.fail)]);
  return (path) => connect(t, new v2.HttpClient(new URL(path, `http://127.0.0.1:${Number(port)}`)));
}

async function assertLoopIsFound(client, folder) {
  for (let count = 0; count < 5; count++) await client.callTool({ name: "track", arguments: { id: "canary" } });
  for (const file of ["calls.jsonl", "spans.jsonl"]) {
    const text = readFileSync(join(folder, file), "utf8");
    assert.doesNotMatch(text, /canary/);
    assert.equal(analyze(readTraces(text).calls).findings[0]?.kind, "retry_loop", file);
  }
}

for (const [{ name }, sample] of [
  [v1, overStdio.replace(/from ".*"; \/\/ SDK 1: (".*")/g, "from $1;")],
  [v2, overStdio],
]) {
  test(`${name}: the stdio server's calls and spans show a loop`, async (t) => {
    const cwd = newFolder(t);
    const transport = new v2.StdioClient({ command: process.execPath, args: argsFor(withSpans(sample)), cwd, env });
    await assertLoopIsFound(await connect(t, transport), cwd);
  });
}

test("the HTTP server's calls and spans show a loop", async (t) => {
  const [track] = overStdio.match(/server\.registerTool.*?^\}\);/ms);
  const sample = `import { z } from "zod";\n${overHttp.replace("// Register the tools here.", track)}`;
  const folder = newFolder(t);
  const connectTo = await listen(t, withSpans(sample), folder);
  await assertLoopIsFound(await connectTo("/mcp"), folder);
});

test("the server for two agents lists each one's tools", async (t) => {
  const connectTo = await listen(t, forTwoAgents);
  const toolsAt = async (path) => namesOf((await (await connectTo(path)).listTools()).tools);
  assert.deepEqual([await toolsAt("/researcher"), await toolsAt("/coder")], [["search_web"], ["run_tests"]]);
  assert.equal((await connectTo("/stranger")).getServerCapabilities().tools, undefined);
});
