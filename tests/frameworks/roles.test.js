import "./support/node.js";
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { FRAMEWORKS, inTurn } from "./support/frameworks.js";
import { crew as crewTools, observer, office, ownersOf, TRACK } from "./support/office.js";

const AGENTS = {
  researcher: { role: "Researcher", goal: "Find research papers and sources on the web" },
  coder: { role: "Programmer", goal: "Fix the code in the repository, and run its tests" },
};
const TASK = "Look into the slow checkout";

for (const { name, define, agent } of FRAMEWORKS) {
  describe(name, () => {
    const [crew, tools] = [define(crewTools()), define(office())];
    const firstOffer = async (run, request, settings) => (await run(request, inTurn(), settings)).views[0].offered;

    test("a researcher and a coder get their own tools for one task, and the task's too", async () => {
      for (const [who, profile] of Object.entries(AGENTS)) {
        const run = await agent(crew, { agent: profile });
        assert.deepEqual(ownersOf(await firstOffer(run, TASK)), [who]);
        assert.ok((await firstOffer(run, "Track my parcel")).includes("track_parcel"));
      }
    });

    test("runs at once each have the agent of their context", async () => {
      const run = await agent(crew, { agent: async ({ context }) => AGENTS[context.who] });
      const offers = await Promise.all(Object.keys(AGENTS).map((who) => firstOffer(run, TASK, { context: { who } })));
      assert.deepEqual(offers.map(ownersOf), [["researcher"], ["coder"]]);
    });

    test("an agent that takes over a conversation does not inherit the other's tools", async () => {
      const run = await agent(crew, { agent: ({ context }) => AGENTS[context.who] });
      const { history } = await run(TASK, inTurn(["find_papers", {}]), { context: { who: "researcher" } });
      const settings = { history, context: { who: "coder" } };
      const fresh = await agent(crew, { agent: AGENTS.coder });
      assert.deepEqual(await firstOffer(run, TASK, settings), await firstOffer(fresh, TASK, settings));
    });

    test("a read-only agent gets no deleting tool as a companion", async () => {
      const run = await agent(crew, { agent: "A read-only auditor, who never changes anything" });
      const offered = await firstOffer(run, "Read my latest note");
      assert.ok(offered.includes("read_note") && !offered.includes("delete_note"), String(offered));
    });

    test("onSelect hears at each step what the model is offered, and why", async () => {
      const heard = [];
      const options = { always: ["book_room"], requires: { track_parcel: ["get_weather"] } };
      const run = await agent(tools, { ...options, onSelect: (selection) => heard.push(selection) });
      const script = inTurn(["search_tools", { names: ["refund_order"] }]);
      const { views, history } = await run("Track my parcel", script, { context: { user: "ada" } });
      assert.deepEqual(
        heard.map(({ offered }) => offered.toSorted()),
        views.map(({ offered }) => offered.toSorted()),
      );
      assert.deepEqual(heard[1].why, {
        search_tools: "always",
        book_room: "always",
        track_parcel: "match",
        get_weather: "companion",
        refund_order: "requested",
      });
      assert.deepEqual([heard[0].context.user, heard[0].matches[0].terms.toSorted()], ["ada", ["parcel", "track"]]);

      await run("Resize a picture", inTurn(), { history });
      await run("Hello!", inTurn());
      assert.deepEqual([heard[2].why.refund_order, heard[3].why.refund_order], ["earlier", "fallback"]);
    });

    test("a tool that only the fallback offers keeps that reason at the next step", async () => {
      const reasons = [];
      const run = await agent(crew, { onSelect: ({ why }) => reasons.push(why.resize_image) });
      await run("qqq", inTurn(["run_tests", {}]));
      assert.deepEqual(reasons, ["fallback", "fallback"]);
    });

    test("callbacks that throw, reject or change what they are given do not break the run", async () => {
      const thrower = () => assert.fail("broken");
      const vandal = ({ names, ids, offered }) => [names, ids, offered].map((list) => list.splice(0));
      for (const [callbacks, message] of [
        [{ onSelect: thrower }, "toolsift: onSelect failed"],
        [{ onSelect: async () => thrower() }, "toolsift: onSelect failed"],
        [{ onSelect: vandal }, undefined],
        [{ agent: thrower }, "toolsift: the agent callback failed, so tools are chosen by the task alone"],
      ]) {
        const { options, errors } = observer(callbacks);
        const { views } = await (await agent(tools, options))("Track my parcel", inTurn(TRACK));
        assert.deepEqual(views[1].offered, ["search_tools", "track_parcel"]);
        assert.deepEqual([views[1].answers, errors[0]], [["track_parcel did 7"], message]);
      }
    });

    test("an agent that says nothing of itself is a mistake", async () => {
      for (const option of [{ agent: { rol: "Coder" } }, { agent: 7 }, { onSelect: "log" }]) {
        await assert.rejects(agent(tools, option), new RegExp(`toolsift: ${Object.keys(option)} must be`));
      }
      const { options, errors } = observer({ agent: () => ({ rol: "Coder" }) });
      await (await agent(tools, options))("Track my parcel", inTurn(TRACK));
      assert.match(errors.join("\n"), /^toolsift: the agent callback must return .*$/);
    });

    test("hints are searched, and the model never sees them", async () => {
      const run = await agent(tools, { hints: { track_parcel: ["wo ist mein Paket"] } });
      const { views } = await run("Wo ist mein Paket?", inTurn());
      assert.deepEqual(views[0].offered, ["search_tools", "track_parcel"]);
      assert.doesNotMatch(JSON.stringify(views[0].tools), /Paket/);
    });
  });
}
