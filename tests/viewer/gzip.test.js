import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { pick, shows, viewerTests } from "./support/browser.js";
import { asLines, callsOf, RETRIES } from "./support/calls.js";
import { inCheckout, saved, startViewer } from "./support/command.js";

const test = viewerTests();

const MANY = callsOf(Array.from({ length: 3000 }, (_, call) => ["search", { query: `order ${call}` }]));
const joined = (...texts) => Buffer.concat(texts.map((text) => gzipSync(text)));
const notices = (page) => page.locator(".notice");

test("reads gzip files that were joined, picked or served", "#traces", async (page, t) => {
  const text = asLines(MANY);
  const file = saved("joined.gz", joined(text.slice(0, 5), "", text.slice(5, 500_000), text.slice(500_000)));
  await pick(page, file);
  await shows(page.getByRole("status"), /joined\.gz.*3,000 calls/);
  assert.equal(await notices(page).count(), 0);

  const viewer = await startViewer([file, "--no-open"]);
  t.after(viewer.stop);
  await page.goto(viewer.url);
  await shows(page.getByRole("status"), /joined\.gz.*3,000 calls/);
  assert.equal(await notices(page).count(), 0);
});

/** Runs in the worker, where the size of a file's pieces is otherwise the browser's choice. */
function readInPiecesOf(size) {
  const { get } = Object.getOwnPropertyDescriptor(Response.prototype, "body");
  const transform = (piece, output) => {
    for (let at = 0; at < piece.length; at += size) output.enqueue(piece.slice(at, at + size));
  };
  Object.defineProperty(Response.prototype, "body", {
    get() {
      return get.call(this).pipeThrough(new TransformStream({ transform }));
    },
  });
}

test("finds each member wherever the pieces are cut", "#traces", async (page) => {
  const worker = readFileSync(inCheckout("dist/www/worker.js"), "utf8");
  for (const size of [1, 7, 10]) {
    const body = `(self.readInPiecesOf = ${readInPiecesOf})(${size});\n${worker}`;
    await page.context().route("**/worker.js", (route) => route.fulfill({ contentType: "text/javascript", body }));
    await pick(page, saved(`by-${size}.gz`, joined(...RETRIES.map((call) => asLines([call])))));
    await shows(page.getByRole("status"), new RegExp(`by-${size}\\.gz.*3 calls`));
    assert.ok(
      await page
        .workers()
        .at(-1)
        .evaluate(() => "readInPiecesOf" in self),
    );
    assert.equal(await notices(page).count(), 0);
  }
});

test("keeps what comes before damage, and does not call a damaged file empty", "#traces", async (page) => {
  await pick(page, saved("cut.gz", joined(asLines(RETRIES), asLines(MANY)).subarray(0, -4)));
  await shows(page.getByRole("status"), /cut\.gz.*3,003 calls/);
  await shows(notices(page), "gzip data is cut short or damaged");

  await pick(page, saved("blank.gz", joined("\n".repeat(1000), asLines(RETRIES)).subarray(0, 45)));
  await shows(notices(page), /blank\.gz.*gzip data is cut short or damaged/);
  assert.doesNotMatch((await notices(page).allTextContents()).join(), /no spans/);
});
