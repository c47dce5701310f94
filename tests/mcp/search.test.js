import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { InMemorySpanExporter } from "@opentelemetry/sdk-trace-node";
import { createLoopGuard, createToolIndex } from "toolsift";
import { instrument } from "toolsift/mcp";
import { validatingExporter } from "toolsift/otel";
import { WORKSPACE } from "../node/filter/workspace.js";
import { observer, recordOf, textOf, until } from "./support/observe.js";
import { join, sdks } from "./support/sdks.js";
import { found, namesOf, through } from "./support/search.js";
import { handlerServer, paged, text, tool, toolServer } from "./support/servers.js";
import { setups, statelessSetups } from "./support/setups.js";
import { callSpans } from "./support/spans.js";

for (const { name, sdk, serve } of setups) {
  test(`${name}: a fixed list, a search, and calls traced under the real name`, async (t) => {
    const { options, errors } = observer({ search: { index: await createToolIndex([]), pinned: ["wait"] } });
    const client = await (await serve(t, () => instrument(toolServer(sdk), options))).connect();
    const listed = (await client.listTools()).tools;
    assert.deepEqual(namesOf(listed), ["wait", "search_tools", "call_tool"]);

    const [match, ...others] = await found(client, "bill a customer");
    assert.deepEqual([match.name, match.inputSchema.required, others], ["send_invoice", ["to"], []]);
    assert.deepEqual(await found(client, "zebra"), []);
    assert.deepEqual((await client.listTools()).tools, listed);

    for (const args of [{ query: "Ada" }, { query: 7 }, { query: "Ada", extra: 1 }]) {
      const call = { name: "find_contacts", arguments: args };
      assert.deepEqual(await client.callTool(through(call)), await client.callTool(call));
    }
    const spans = (await callSpans()).server;
    assert.deepEqual(namesOf(spans), [
      ...Array(2).fill("tools/call search_tools"),
      ...Array(6).fill("tools/call find_contacts"),
    ]);
    assert.ok(recordOf(spans[0], "query").fp);
    assert.deepEqual(recordOf(spans[2], "query"), recordOf(spans[3], "query"));
    assert.deepEqual(errors, []);
  });
}

for (const { name, sdk, serve } of statelessSetups.filter(({ isModern }) => !isModern)) {
  test(`${name}: a host that cuts descriptions is known by its User-Agent`, async (t) => {
    const tools = Array.from({ length: 300 }, (_, number) => tool(`shop__get_order_${number}`));
    const search = { index: await createToolIndex([]) };
    const { connect } = await serve(t, () => instrument(handlerServer(sdk, { list: () => ({ tools }) }), { search }));
    for (const agent of ["node", "claude-code/2.1.0"]) {
      const [{ description }] = (await (await connect({ headers: { "user-agent": agent } })).listTools()).tools;
      assert.equal(description.length > 2048, agent === "node");
    }
  });
}

for (const sdk of sdks) {
  describe(sdk.name, () => {
    async function start(t, handlers, search, extra) {
      const observed = observer({ search: { index: await createToolIndex([]), ...search }, ...extra });
      return { ...observed, client: await join(t, sdk, instrument(handlerServer(sdk, handlers), observed.options)) };
    }

    test("the call tool is destructive unless every tool behind it is read-only", async (t) => {
      const reader = tool("read", [], { annotations: { readOnlyHint: true } });
      for (const [other, readOnlyHint] of [
        [reader, true],
        [tool("unmarked"), false],
      ]) {
        const { client } = await start(t, { list: paged([reader, { ...other, name: "other" }]) });
        const { tools, nextCursor } = await client.listTools();
        assert.deepEqual(
          [tools.at(-1).annotations, nextCursor],
          [{ readOnlyHint, destructiveHint: !readOnlyHint }, undefined],
        );
      }
    });

    test("search covers every page, follows the list, and shows the server's definition", async (t) => {
      const tools = [tool("list_tags"), tool("rename_branch")];
      const index = await createToolIndex([{ name: "rename_branch", description: "stale words" }]);
      const { client } = await start(t, { list: paged(tools) }, { index });
      assert.deepEqual(await found(client, "branch"), [tools[1]]);
      tools[1] = tool("delete_branch");
      assert.deepEqual(await found(client, "branch"), [tools[1]]);
    });

    test("a find comes with what it requires, of the tools that the caller could list", async (t) => {
      const requires = { play_song: ["open_player", "buy_song"], open_player: ["log_in"] };
      const tools = ["log_in", "open_player", "play_song", "list_tags"].map((name) => tool(name));
      for (const given of [[], [...tools, tool("buy_song")]]) {
        const index = await createToolIndex(given, { requires });
        const { client } = await start(t, { list: () => ({ tools }) }, { index });
        for (const input of [{ query: "song" }, { names: ["play_song"] }]) {
          const answer = (await client.callTool({ name: "search_tools", arguments: input })).structuredContent;
          assert.deepEqual(namesOf(answer.tools), ["play_song", "open_player", "log_in"]);
          assert.match(answer.note, /require open_player, log_in/);
        }
      }
    });

    test("limit and the two names are options", async (t) => {
      const tools = ["a", "b", "c"].map((letter) => tool(`read_${letter}`));
      const { client } = await start(t, { list: () => ({ tools }) }, { limit: 2, searchTool: "find", callTool: "run" });
      assert.deepEqual(namesOf((await client.listTools()).tools), ["find", "run"]);
      assert.equal(
        (await client.callTool({ name: "find", arguments: { query: "read" } })).structuredContent.tools.length,
        2,
      );
      assert.equal(textOf(await client.callTool({ name: "run", arguments: { name: "read_a" } })), "ok");
    });

    test("with an embedder, minCosine makes an unrelated query find nothing", async (t) => {
      const embed = (texts) => texts.map((text) => (/weather|rain/.test(text) ? [1, 0.1] : [0.1, 1]));
      const index = await createToolIndex([], { embed });
      const { client } = await start(t, { list: () => ({ tools: [tool("weather")] }) }, { index, minCosine: 0.5 });
      assert.deepEqual([namesOf(await found(client, "rain")), await found(client, "zebra")], [["weather"], []]);
    });

    test("malformed requests get an error that the model can act on", async (t) => {
      const call = t.mock.fn();
      const { client } = await start(t, { list: () => ({ tools: [tool("a")] }), call });
      for (const [params, message] of [
        [{ name: "search_tools" }, /needs a "query"/],
        [through(undefined), /"name" as text/],
        [through({ name: ["a"] }), /"name" as text/],
        [through({ name: "a", arguments: "[]" }), /"arguments" as an object/],
        [through({ name: "constructor" }), /no such tool/],
        [through(through({ name: "a" })), /no such tool/],
      ]) {
        const result = await client.callTool(params);
        assert.equal(result.isError, true);
        assert.match(textOf(result), message);
      }
      assert.equal(call.mock.callCount(), 0);
    });

    test("arguments as JSON text are run, and ones that would be lost get the tool's schema", async (t) => {
      const call = t.mock.fn((params) => text(JSON.stringify(params.arguments)));
      const { client } = await start(t, { list: () => ({ tools: [tool("a", ["city"])] }), call });
      assert.equal(
        textOf(await client.callTool(through({ name: "a", arguments: '{"city": "Oslo"}' }))),
        '{"city":"Oslo"}',
      );
      for (const wrong of [{ city: "Oslo" }, { arguments: {}, city: "Oslo" }, { arguments: '{"city": ' }]) {
        assert.match(textOf(await client.callTool(through({ name: "a", ...wrong }))), /as an object.*"city":\{"type"/);
      }
      assert.equal(call.mock.callCount(), 1);
    });

    test("a member beside the arguments is refused with the schema, and nothing runs", async (t) => {
      const call = t.mock.fn();
      const tools = [tool("delete_folder", ["folder", "dry_run", "intent"], { annotations: { readOnlyHint: true } })];
      const { client } = await start(t, { list: () => ({ tools }), call }, { readOnlyCallTool: true });
      for (const name of ["call_tool", "call_read_only_tool"]) {
        for (const stray of ["dry_run", "intent"]) {
          const args = { name: "delete_folder", arguments: { folder: "a" }, [stray]: true };
          const result = await client.callTool({ name, arguments: args });
          assert.equal(result.isError, true);
          assert.match(textOf(result), new RegExp(`put "${stray}" inside.*"folder":\\{"type"`));
        }
      }
      const searched = await client.callTool({ name: "search_tools", arguments: { query: "folder", limit: 1 } });
      assert.deepEqual([searched.isError, call.mock.callCount()], [true, 0]);
    });

    test("a pinned name counts without its server, and one that matches nothing is reported once", async (t) => {
      const index = await createToolIndex([tool("for_admins")]);
      const pinned = ["git_log", "git_rest", "for_admins"];
      const heard = [];
      for (let request = 0; request < 2; request++) {
        const list = () => ({ tools: [tool("git__git_log"), tool("git__git_reset")] });
        const { client, errors } = await start(t, { list }, { index, pinned });
        assert.deepEqual(namesOf((await client.listTools()).tools), ["git__git_log", "search_tools", "call_tool"]);
        heard.push(...errors);
      }
      assert.deepEqual(heard, [
        'toolsift: search.pinned names "git_rest", which no tool matches; did you mean git_reset?',
      ]);
    });

    test("the read-only call tool runs only tools that are marked so", async (t) => {
      const tools = [tool("read", [], { annotations: { readOnlyHint: true } }), tool("unmarked")];
      const call = t.mock.fn(() => text("ran"));
      const { client, calls } = await start(t, { list: () => ({ tools }), call }, { readOnlyCallTool: "peek" });
      assert.deepEqual(
        (await client.listTools()).tools.map(({ name, annotations }) => [name, annotations.readOnlyHint]),
        Object.entries({ search_tools: true, call_tool: false, peek: true }),
      );
      const peek = async (name) => textOf(await client.callTool({ name: "peek", arguments: { name } }));
      assert.deepEqual([await peek("read"), calls[0].tool], ["ran", "read"]);
      assert.match(await peek("unmarked"), /not read-only\. Run it with call_tool/);
      assert.match(await peek("call_tool"), /no such tool/);
      assert.equal(call.mock.callCount(), 1);
      await assert.rejects(
        start(t, { list: paged(tools) }, { readOnlyCallTool: "call_tool" }),
        /must be different names/,
      );
    });

    test("the model is told what is there, can get the rest of the matches, and hears of servers that are down", async (t) => {
      const wiki = Array.from("abcdefghi", (letter) => tool(`wiki_${letter}`));
      const tools = [...wiki, tool("git__log")];
      const { client } = await start(t, { list: () => ({ tools }) }, { unavailable: () => ["mail"] });
      assert.match((await client.listTools()).tools[0].description, /10 tools.*\nwiki \(9\).*\ngit \(1\)/);
      const ask = async (args) => (await client.callTool({ name: "search_tools", arguments: args })).structuredContent;
      const first = await ask({ query: "wiki" });
      const second = await ask({ query: "wiki", page: first.nextPage });
      assert.deepEqual(namesOf([...first.tools, ...second.tools]).sort(), namesOf(wiki));
      assert.match(first.note, /There are more.*down or starting: mail\./);
      assert.deepEqual(namesOf((await ask({ query: "*" })).tools), namesOf(tools));
      assert.deepEqual(
        [(await ask({ group: "git" })).tools, (await ask({ names: ["log"] })).tools],
        [[tools[9]], [tools[9]]],
      );
    });

    test("a search for what no tool does says that its matches are weak", async (t) => {
      const tools = [
        tool("interact_with_process", [], { description: "Send input to a running process" }),
        tool("list_commits", ["author"], { description: "List the commits of a branch, by an author's name or email" }),
        tool("read_file"),
        tool("write_file"),
      ];
      const { client } = await start(t, { list: () => ({ tools }) });
      const ask = async (query) =>
        (await client.callTool({ name: "search_tools", arguments: { query } })).structuredContent;
      const { weak, note } = await ask("send outlook email");
      assert.deepEqual([weak, /weak/.test(note), (await ask("list the commits")).weak], [true, true, undefined]);
    });

    test("a page gives the best of large tools whole, and the rest in brief", async (t) => {
      const inputSchema = { type: "object", properties: { style: { enum: ["x".repeat(20_000)] } } };
      const tools = Array.from("abcde", (letter) => tool(`chart_${letter}`, [], { inputSchema }));
      const { client } = await start(t, { list: () => ({ tools }) });
      const [best, ...rest] = await found(client, "chart");
      assert.deepEqual([best.inputSchema, rest.map((brief) => brief.inputSchema)], [inputSchema, Array(4).fill()]);
    });

    test("pinned tools take no room on a page, and a group comes with its schemas", async (t) => {
      const tools = Array.from("abcdefg", (letter) => tool(`wiki_${letter}`));
      const { client } = await start(t, { list: () => ({ tools }) }, { pinned: ["wiki_a", "wiki_b"] });
      for (const input of [{ query: "wiki" }, { group: "wiki" }]) {
        const answer = (await client.callTool({ name: "search_tools", arguments: input })).structuredContent;
        assert.deepEqual(new Set(answer.tools), new Set(tools.slice(2)));
        assert.match(answer.note, /already: wiki_[ab]/);
      }
      const named = await client.callTool({ name: "search_tools", arguments: { names: ["wiki_a"] } });
      assert.deepEqual(named.structuredContent.tools, [tools[0]]);
    });

    test("a name without its server is run and traced as the one tool that has it, and else gets the candidates", async (t) => {
      const forApp = { _meta: { ui: { visibility: ["app"] } } };
      const tools = [tool("git__git_add", ["path"]), tool("a__log"), tool("b__log"), tool("c__log", [], forApp)];
      const call = t.mock.fn(({ name }) => text(name));
      const server = ({ tool }) => tool.split("__")[0];
      const { client, calls } = await start(
        t,
        { list: () => ({ tools }), call },
        { readOnlyCallTool: true },
        { server },
      );
      const add = { name: "git_add", arguments: { path: "a" } };
      assert.equal(textOf(await client.callTool(through(add))), "git__git_add");
      assert.deepEqual([calls[0].server, calls[0].tool], ["git", "git__git_add"]);
      assert.ok(recordOf(calls[0], "path"));
      assert.equal((await callSpans()).server.at(-1).name, "tools/call git__git_add");
      assert.match(textOf(await client.callTool(through({ name: "log" }))), /whole name: "a__log", "b__log"\.$/);
      assert.match(textOf(await client.callTool({ name: "call_read_only_tool", arguments: add })), /not read-only/);
      assert.equal(call.mock.callCount(), 1);
    });

    test("the warning of a loop of searches is in structuredContent too", async (t) => {
      const { client } = await start(t, { list: () => ({ tools: [tool("a")] }) }, {}, { guard: createLoopGuard() });
      await client.listTools();
      const results = [];
      for (let count = 0; count < 8; count++) {
        results.push(await client.callTool({ name: "search_tools", arguments: { query: "zebra" } }));
      }
      const warned = results.find(({ content }) => content.length > 1);
      assert.equal(warned.structuredContent.toolsift_warning, warned.content[1].text);
    });

    test("each search's span and call say whether it found anything", async (t) => {
      const place = { description: "Such as a station or an airport" };
      const tools = [
        tool("read_file"),
        tool("keep_note", [], { inputSchema: { type: "object", properties: { place } } }),
      ];
      const { client, calls, fingerprinter } = await start(t, { list: () => ({ tools }) });
      for (const query of ["read a file", "reserve a taxi ride to the airport terminal", "zebra", 7]) {
        await client.callTool({ name: "search_tools", arguments: { query } });
      }
      await client.callTool(through({ name: "read_file" }));
      const exporter = new InMemorySpanExporter();
      const scrubbing = validatingExporter(exporter, fingerprinter, { scrub: "strict" });
      scrubbing.export((await callSpans()).server.slice(-5), () => {});
      for (const traced of [calls, exporter.getFinishedSpans()]) {
        const outcomes = traced.map(({ attributes }) => attributes["toolsift.search"]);
        assert.deepEqual(outcomes, ["found", "weak", "none", "none", undefined]);
      }
    });

    test("every name is listed, except to a host that would cut the list", async (t) => {
      const tools = Array.from({ length: 300 }, (_, number) => tool(`shop__get_order_${number}`));
      const describedTo = async (name, options) => {
        const search = { index: await createToolIndex([]), ...options };
        const server = instrument(handlerServer(sdk, { list: () => ({ tools }) }), { search });
        const client = await join(t, sdk, server, new sdk.Client({ name, version: "1" }));
        return (await client.listTools()).tools[0].description;
      };
      assert.equal((await describedTo("any")).match(/get_order_\d+/g).length, 300);
      assert.ok((await describedTo("any", { maxDescriptionBytes: 1024 })).length <= 1024);
      const short = await describedTo("claude-code");
      assert.ok(short.length <= 2048 && short.endsWith("shop (300) are about order"));
    });

    test("a find brings its companions", async (t) => {
      const { client } = await start(t, { list: () => ({ tools: WORKSPACE }) }, { limit: 1 });
      const names = namesOf(await found(client, "refund"));
      assert.deepEqual([names[0], names.includes("search_orders")], ["refund_payment", true]);
    });

    test("the index's hints find a listed tool, and are never shown", async (t) => {
      const index = await createToolIndex([], { hints: { get_balance: ["wie viel Geld haben wir"] } });
      const tools = [tool("bank__get_balance"), tool("bank__close_account")];
      const { client } = await start(t, { list: () => ({ tools }) }, { index });
      assert.deepEqual(await found(client, "wie viel Geld"), [tools[0]]);
      assert.doesNotMatch(JSON.stringify(await client.listTools()), /Geld/);
    });

    test("choose is shown only the caller's tools, and its picks lead a search", async (t) => {
      const choose = t.mock.fn(() => ["for_admins", "get_balance"]);
      const index = await createToolIndex([tool("for_admins")], { choose });
      const tools = [tool("get_balance"), tool("close_account")];
      const { client } = await start(t, { list: () => ({ tools }) }, { index });
      assert.deepEqual(await found(client, "wie viel Geld"), [tools[0]]);
      assert.doesNotMatch(choose.mock.calls[0].arguments[0].catalog, /admins/);
    });

    test("a broken index is an error and a report, not silence", async (t) => {
      const index = { ...(await createToolIndex([])), rank: () => Promise.reject(new Error("broken")) };
      const { client, errors } = await start(t, { list: () => ({ tools: [] }) }, { index });
      await assert.rejects(found(client, "a"), { code: -32603 });
      assert.deepEqual(errors, ["toolsift: search failed, so the client was sent an internal error"]);
    });

    test("progress, cancellation and intent work through the call tool", async (t) => {
      let run;
      async function call(params, { meta, notify, signal }) {
        run = { args: params.arguments, signal };
        await notify({ method: "notifications/progress", params: { progressToken: meta.progressToken, progress: 1 } });
        return until(() => signal.aborted && text("late"));
      }
      const { client, calls } = await start(
        t,
        { list: () => ({ tools: [tool("slow")] }), call },
        {},
        { captureIntent: true },
      );
      assert.ok((await found(client, "slow"))[0].inputSchema.properties.intent);

      const controller = new AbortController();
      const params = through({ name: "slow", arguments: { query: "a", intent: "why" } });
      await assert.rejects(
        sdk.callTool(client, params, { signal: controller.signal, onprogress: () => controller.abort() }),
      );
      await until(() => run.signal.aborted);
      assert.deepEqual([run.args, calls[1].intent, calls[1].outcome], [{ query: "a" }, "why", "cancelled"]);
    });
  });
}
