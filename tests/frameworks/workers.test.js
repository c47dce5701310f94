import assert from "node:assert/strict";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { installPackages } from "../../scripts/setup/packages.js";
import { WARNING } from "./support/office.js";

test("the subpaths work in a Worker, request after request", async (t) => {
  await installPackages("scripts/runtimes");
  const { startWorker } = await import("../../scripts/runtimes/index.js");
  const worker = await startWorker(fileURLToPath(new URL("programs/worker.js", import.meta.url)));
  t.after(worker.stop);
  for (let request = 0; request < 2; request++) {
    const { offered, answer, calls } = await worker.call();
    assert.deepEqual(offered, [
      ["search_tools", "track_parcel"],
      ["search_tools", "book_room"],
    ]);
    assert.match(answer, WARNING);
    assert.deepEqual(
      calls.map(({ attributes }) => attributes["toolsift.arg_tracing"]),
      Array(4).fill("ok"),
    );
  }
});
