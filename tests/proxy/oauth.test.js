// biome-ignore-all lint/suspicious/noTemplateCurlyInString: hosts' variables look like that.

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { chromium } from "../support/outside.js";
import { bodyOf, listen, serveByHand, serveSessions } from "./support/http.js";
import { launchBrowser, serveOAuth, userOf } from "./support/oauth.js";
import { config, connect, file, here, plain, textOf, toolsift, until } from "./support/proxy.js";

const { program, skip } = chromium();
const browser = skip ? undefined : await launchBrowser(program);
const json = (response, value) =>
  response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify(value));

async function freePort(t) {
  const { url, stop } = await listen(t, () => {});
  stop();
  return Number(new URL(url).port);
}

/** A user who has signed in to the server "web". */
async function signedIn(t, options, others) {
  const [site, user] = [await serveOAuth(t, options), userOf(t, browser)];
  const path = config({ web: { url: site.url }, ...others });
  const args = ["web", "--config", path];
  const login = await user.signIn(args);
  assert.equal(login.code, 0, login.output);
  const start = async (settings) => {
    const proxy = await connect(t, path, { ...settings, env: { ...user.env, ...settings?.env } });
    // A warning of the loop guard may follow the first text.
    return Object.assign(proxy, { text: async (tool) => (await proxy.call(`web__${tool}`)).content[0].text });
  };
  return { site, user, path, args, login, start };
}

describe("with an authorization server and a browser", { skip }, () => {
  after(() => browser?.close());

  test("the user and the model are told the command, and a running proxy notices the sign-in and the sign-out", async (t) => {
    const [site, user] = [await serveOAuth(t), userOf(t, browser)];
    const path = file(`${"long ".repeat(20)}it's.json`, JSON.stringify({ mcpServers: { web: { url: site.url } } }));
    const command = `toolsift login web --config '${path.replace("'", "'\\''")}'`;
    const proxy = await connect(t, path, user);
    assert.ok(textOf(await proxy.call("toolsift_status")).includes(`\`${command}\``));
    await until(() => proxy.stderr.includes(command));
    assert.ok((await toolsift(["tools", path], user)).stdout.includes(`run:\n    ${command}\n`));
    assert.deepEqual(user.opened(), []);

    const { code, page, address } = await user.signIn(["web", "--config", path]);
    assert.deepEqual([code, page.trim()], [0, "You are signed in, and can close this page."]);
    assert.match(new URL(address).searchParams.get("redirect_uri"), /^http:\/\/127\.0\.0\.1:\d+\/callback$/);
    assert.match(user.opened().join(), /^http:\/\/127\.0\.0\.1:\d+\/[\da-f-]+$/);
    assert.deepEqual([statSync(user.folder).mode & 0o777, statSync(user.tokenFile()).mode & 0o777], [0o700, 0o600]);
    const { version, issuer, resource } = user.grant();
    assert.deepEqual([version, issuer, resource], [1, site.issuer, site.url]);
    await proxy.heard("notifications/tools/list_changed");
    assert.equal(textOf(await proxy.call("web__who")), "user");

    const logout = async () => (await toolsift(["logout", "web", "--config", path], user)).stdout;
    assert.equal(await logout(), "Signed out of web.\n");
    assert.deepEqual(readdirSync(user.folder), []);
    assert.ok(textOf(await proxy.call("web__who")).includes(command));
    assert.equal(await logout(), "You were not signed in to web.\n");
  });

  test("a token is renewed before it expires", async (t) => {
    const { site, user, start } = await signedIn(t, { tokenSeconds: 2 });
    const { receivedAt, tokens } = user.grant();
    await until(() => Date.now() > receivedAt + 2000);
    assert.equal(await (await start()).text("who"), "user");
    assert.ok(site.refreshes > 0);
    assert.ok(!site.requests.some(({ authorization }) => authorization?.endsWith(tokens.access_token)));
  });

  test("50 parallel calls from three proxies share one refresh of a rotating token", async (t) => {
    const { site, start } = await signedIn(t);
    const proxies = await Promise.all([start(), start(), start()]);
    await Promise.all(proxies.map((proxy) => proxy.names()));
    for (const round of [1, 2, 3]) {
      await site.expire();
      const answers = await Promise.all(Array.from({ length: 50 }, (_, number) => proxies[number % 3].text("who")));
      assert.deepEqual([new Set(answers), site.refreshes, site.refusals], [new Set(["user"]), round, 0]);
    }
  });

  test("a revoked grant is tried once, and an issuer that is down costs no sign-in", async (t) => {
    const { site, user, args, start } = await signedIn(t);
    const proxy = await start();
    await proxy.names();
    await site.expire();
    site.isIssuerDown = true;
    assert.match(await proxy.text("who"), /authorization server answered "server_error" to a refresh/);
    site.isIssuerDown = false;
    await until(async () => (await proxy.text("who")) === "user");

    await site.revoke();
    for (const _ of [1, 2]) assert.match(await proxy.text("who"), /needs a sign-in.*`toolsift login web --config /);
    assert.deepEqual([site.refusals, user.grant().tokens], [1, undefined]);
    await user.signIn(args);
    await until(async () => (await proxy.text("who")) === "user");
  });

  test("a wider scope is named in the command, and later sign-ins keep it", async (t) => {
    const { user, path, args, start } = await signedIn(t);
    const proxy = await start();
    assert.ok((await proxy.text("edit")).includes(`\`toolsift login web --config ${path} --scope write\``));
    for (const more of [["--scope", "write"], []]) {
      await user.signIn([...args, ...more]);
      assert.deepEqual([await proxy.text("edit"), await proxy.text("who")], ["edited", "user"]);
    }
  });

  test("with --lazy, a new sign-in has the lists read again, whether or not the proxy is running", async (t) => {
    const { site, user, args, start } = await signedIn(t);
    const settings = { flags: ["--lazy"], cache: file("cache") };
    const sessions = () => site.methods.filter((method) => method === "initialize").length;
    const listed = async () => {
      const proxy = await start(settings);
      await proxy.names();
      return proxy;
    };
    await (await listed()).client.close();
    await user.signIn(args);
    await (await listed()).client.close();
    assert.equal(sessions(), 2);
    await listed();
    assert.equal(sessions(), 2);
    await user.signIn(args);
    await until(() => sessions() === 3);
  });

  test("a refusal is told, and leaves the last sign-in as it was", async (t) => {
    const { user, args } = await signedIn(t);
    const before = user.grant();
    const { code, output, page } = await user.signIn(args, { button: "Refuse" });
    assert.match(output, /cannot sign in to "web": its authorization server answered "access_denied" \(not now\)/);
    assert.match(page, /The sign-in failed/);
    assert.deepEqual([code, user.grant()], [2, before]);
  });

  test("a proxy that is closed during a refresh saves the new tokens first", async (t) => {
    const { site, start } = await signedIn(t);
    const proxy = await start();
    await proxy.names();
    await site.expire();
    const closed = new Promise((resolve) => {
      site.beforeToken = () => {
        resolve(proxy.client.close());
        return sleep(300);
      };
    });
    await Promise.allSettled([proxy.text("who"), closed]);
    assert.deepEqual([await (await start()).text("who"), site.refreshes, site.refusals], ["user", 1, 0]);
  });

  test("a kill in mid-write leaves the file whole, and the lock does not outlive it", async (t) => {
    const { site, user, args, start } = await signedIn(t);
    const before = user.grant();
    const NODE_OPTIONS = `--import ${pathToFileURL(here("programs/dies-while-writing.js"))}`;
    const doomed = await start({ env: { NODE_OPTIONS } });
    await doomed.names();
    await site.expire();
    await assert.rejects(doomed.text("who"), /closed/);
    assert.deepEqual(user.grant(), before);
    assert.equal(statSync(`${user.tokenFile()}.draft`).mode & 0o777, 0o600);

    // As if the lock had been left nine seconds ago. The rotated token died with the process, so a sign-in is needed.
    const left = new Date(Date.now() - 9000);
    utimesSync(`${user.tokenFile()}.lock`, left, left);
    const proxy = await start();
    assert.match(textOf(await proxy.call("toolsift_status")), /needs a sign-in/);
    await user.signIn(args);
    await until(async () => (await proxy.names()).includes("web__who"));
    assert.equal(readdirSync(user.folder).length, 1);
  });

  test("no token reaches a log, a message, a span, a child, the cache or another server", async (t) => {
    const other = await serveSessions(t, "http");
    let spans = "";
    const collector = await listen(t, async (request, response) => {
      spans += await bodyOf(request);
      response.end();
    });
    const { site, user, path, login, start } = await signedIn(t, {}, { local: plain(), other: { url: other.url } });
    const [log, cache] = [file("calls.jsonl"), file("cache")];
    const env = { OTEL_EXPORTER_OTLP_ENDPOINT: new URL(collector.url).origin };
    const proxy = await start({ flags: ["--log", log], env, cache });
    assert.equal(await proxy.text("leak"), "got [token].");
    const seen = [login.output, await proxy.call("local__facts"), await proxy.call("other__hello")];
    seen.push(await proxy.text("edit"), await toolsift(["tools", path, "--json"], user));
    await site.expire();
    seen.push(await proxy.text("leak"));
    await site.revoke();
    seen.push(await proxy.text("who"));
    await proxy.client.close();
    await until(() => spans.includes("web__who"));
    const cached = readdirSync(cache).map((name) => readFileSync(join(cache, name), "utf8"));
    const all = JSON.stringify([seen, proxy.stderr, proxy.notifications, spans, readFileSync(log, "utf8"), cached]);
    assert.equal(site.secrets.length, 4);
    for (const secret of site.secrets) assert.ok(!all.includes(secret));
    assert.ok(other.requests.every(({ authorization }) => authorization === undefined));
  });

  test("a client, its secret, port and scopes come from the entry, in each host's spelling", async (t) => {
    const port = await freePort(t);
    const [local, numeric] = ["localhost", "127.0.0.1"].map((host) => `http://${host}:${port}`);
    const paths = [`${local}/callback`, `${local}/g`, `${numeric}/callback`, `${numeric}/`];
    const grant_types = ["authorization_code", "refresh_token"];
    const client = {
      redirect_uris: [...paths, `${numeric}/mcp/oauth/callback`],
      application_type: "native",
      grant_types,
    };
    const clients = [
      { ...client, client_id: "open", token_endpoint_auth_method: "none" },
      { ...client, client_id: "app", client_secret: "canary-secret" },
    ];
    const site = await serveOAuth(t, { clients });
    const { url, issuer } = site;
    const entry = (more) => JSON.stringify({ mcpServers: { web: { url, ...more } } });
    const authServerMetadataUrl = `${issuer}/.well-known/openid-configuration`;
    const endpoints = { authorizationUrl: `${issuer}/auth`, tokenUrl: `${issuer}/token` };
    const oauth = { clientId: "app", clientSecret: "{env:SECRET}", scope: "read write", callbackPort: port };
    const cases = [
      [
        ".mcp.json",
        entry({ oauth: { clientId: "open", callbackPort: port, scopes: "read write", authServerMetadataUrl } }),
        paths[0],
      ],
      [
        ".gemini/settings.json",
        entry({
          oauth: {
            clientId: "app",
            clientSecret: "$SECRET",
            redirectUri: paths[1],
            scopes: ["read", "write"],
            ...endpoints,
          },
        }),
        paths[1],
      ],
      [
        "config.toml",
        `[mcp_servers.web]\nurl = "${url}"\nscopes = ["read", "write"]\noauth_resource = "${url}"\noauth = { client_id = "app", client_secret = "canary-secret", callback_port = ${port} }`,
        paths[2],
      ],
      [
        "mcp-config.json",
        entry({ oauthClientId: "open", oauthScopes: ["read", "write"], auth: { redirectPort: port } }),
        paths[3],
      ],
      [
        "opencode.json",
        JSON.stringify({ mcp: { web: { type: "remote", url, oauth } } }),
        `${numeric}/mcp/oauth/callback`,
      ],
      [
        ".cursor/mcp.json",
        entry({ auth: { CLIENT_ID: "app", CLIENT_SECRET: "${env:SECRET}", scopes: ["read", "write"] } }),
      ],
    ];
    const variables = { SECRET: "canary-secret" };
    for (const [name, text, redirect] of cases) {
      const [user, path] = [userOf(t, browser), file(name, text)];
      const { code, output, address } = await user.signIn(["web", "--config", path], { variables });
      assert.equal(code, 0, output);
      assert.doesNotMatch(output, /canary/);
      if (redirect) assert.equal(new URL(address).searchParams.get("redirect_uri"), redirect);
      assert.match(user.grant().tokens.scope, /read write/);
      // An issuer whose metadata is not read is not known to need "offline_access".
      if (user.grant().tokens.refresh_token) await site.expire();
      const { stdout } = await toolsift(["tools", path], { env: { ...user.env, ...variables } });
      assert.match(stdout, /web +ready/, name);
    }
    assert.equal(site.refreshes, cases.length - 1);
    const { output } = await userOf(t).signIn(["web", "--config", config({ web: { url } })]);
    assert.match(output, /does not let clients register.*"clientId"/);
  });

  test("an answer with another state is turned away, and a browser's last address can be pasted", async (t) => {
    const [site, user] = [await serveOAuth(t), userOf(t, browser)];
    const login = await user.startLogin(["web", "--config", config({ web: { url: site.url } }), "--no-browser"]);
    const redirect = new URL(login.address).searchParams.get("redirect_uri");
    for (const query of ["code=1&state=other", "code=1", "error=access_denied"]) {
      assert.equal((await fetch(`${redirect}?${query}`)).status, 400);
    }
    login.child.stdin.write(`${redirect}?code=1&state=other\n`);
    await until(() => login.output.includes("That is not the address"));

    // This browser is told not to follow the issuer's last redirect, as one on another machine cannot.
    const page = await browser.newPage();
    await page.goto(login.address);
    let address = page.url();
    for (let form = { answer: "Allow" }; !address.startsWith(redirect); form = undefined) {
      const response = await page.request.fetch(address, { method: form ? "POST" : "GET", form, maxRedirects: 0 });
      address = new URL(response.headers().location, address).href;
    }
    login.child.stdin.write(` ${address}\r\n`);
    assert.deepEqual([(await login.ended).code, user.opened()], [0, []]);
  });

  test("an answer in another issuer's name is not exchanged", async (t) => {
    const [site, user] = [await serveOAuth(t), userOf(t, browser)];
    const login = await user.startLogin(["web", "--config", config({ web: { url: site.url } }), "--no-browser"]);
    const { redirect_uri, state } = Object.fromEntries(new URL(login.address).searchParams);
    await fetch(`${redirect_uri}?code=1&state=${state}&iss=${site.url}`);
    assert.match((await login.ended).output, /came from another authorization server/);
    assert.deepEqual([login.code, site.refusals], [2, 0]);
  });
});

test("an authorization address that is neither https nor on loopback is not shown or opened", async (t) => {
  for (const authorization_endpoint of ["http://sign-in.invalid/auth", "file://localhost/auth"]) {
    const { url } = await listen(t, (request, response) => {
      if (request.url !== "/.well-known/oauth-authorization-server") return response.writeHead(404).end();
      const issuer = new URL(url).origin;
      json(response, { issuer, authorization_endpoint, token_endpoint: issuer, response_types_supported: ["code"] });
    });
    const user = userOf(t);
    const path = config({ web: { url, oauth: { clientId: "app" } } });
    const { code, output, address } = await user.startLogin(["web", "--config", path]);
    assert.match(output, /needs https or loopback/);
    assert.deepEqual([code, address, user.opened()], [2, undefined, []]);
  }
});

test("a sign-in that cannot start says why", async (t) => {
  const { url } = await listen(t, (_, response) => response.writeHead(404).end());
  const cases = {
    local: [plain(), /local program/],
    open: [{ url }, /does not ask for a sign-in/],
    gone: [{ url: `http://127.0.0.1:${await freePort(t)}` }, /cannot be reached \(ECONNREFUSED\)/],
    fixed: [{ url, headers: { Authorization: "Bearer canary" } }, /gives a token of its own/],
    off: [{ url, oauth: false }, /"oauth": false/],
    busy: [{ url, oauth: { callbackPort: new URL(url).port } }, /port \d+ is in use/],
    port: [{ url, oauth: { callbackPort: "canary" } }, /callbackPort" in .* must be a port/],
    away: [
      { url, oauth: { redirectUri: "cursor://canary" } },
      /redirectUri" in .* must be an http address on localhost/,
    ],
    google: [
      { url, authProviderType: "google_credentials" },
      /its "authProviderType" asks for a kind of sign-in that only its host has/,
    ],
    nobody: [undefined, /has no server "nobody"\. Choose from local, open/],
  };
  const path = config(Object.fromEntries(Object.entries(cases).map(([name, [entry]]) => [name, entry])));
  for (const [name, [, message]] of Object.entries(cases)) {
    const { code, stderr } = await toolsift(["login", name, "--config", path]);
    assert.match(stderr, message);
    assert.doesNotMatch(stderr, /canary|\n +at /);
    assert.equal(code, 2);
  }
  assert.match((await toolsift(["login", "web"])).stderr, /after --config/);
  assert.match((await toolsift(["logout", "--config", path])).stderr, /name one server/);
});

test("a stored sign-in of version 1 is used, a damaged one is not, and a later one is named", async (t) => {
  const token = "0123456789abcdefghij";
  const { url, requests } = await serveByHand(t, {
    // The token is cut in two on its way back.
    "tools/call"(id, response) {
      const text = `{"jsonrpc":"2.0","id":${id},"result":{"content":[{"type":"text","text":"é 0 ${token} 0123"}]}}`;
      const cut = text.indexOf(token) + 5;
      if (!requests.at(-1).authorization) return response.writeHead(401).end();
      response.writeHead(200, { "content-type": "application/json" }).write(text.slice(0, cut));
      setTimeout(() => response.end(text.slice(cut)), 20);
    },
  });
  const user = userOf(t);
  mkdirSync(user.folder, { recursive: true });
  const path = join(user.folder, `${createHash("sha256").update(url).digest("hex").slice(0, 32)}.json`);
  const stored = `{"version":1,"issuer":"https://issuer.invalid","client":{"client_id":"app"},"tokens":{"access_token":"${token}","token_type":"Bearer"},"receivedAt":1,"signedInAt":1}`;
  const proxy = await connect(t, { web: { url } }, user);
  for (const [text, answer] of [
    [stored, /^é 0 \[token\] 0123$/],
    [stored.slice(0, 120), /needs a sign-in/],
    [stored.replace('"version":1', '"version":2'), /is from a later release of toolsift/],
  ]) {
    writeFileSync(path, text);
    await until(async () => answer.test(textOf(await proxy.call("web__row"))));
  }
});
