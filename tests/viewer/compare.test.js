import assert from "node:assert/strict";
import { card, checkAccess, shows, viewerTests } from "./support/browser.js";

const test = viewerTests();

// "Contacts" and "contact" in the record format's test vectors.
const A = "04002802000000000009000808000000";
const B = "00002802000000000009000008000800";
const [EQ_A, EQ_B] = ["01a27fdde5ccc0985037b874b853d796", "ab".repeat(16)];
const recordA = JSON.stringify({ eq: EQ_A, fp: A });
const recordB = JSON.stringify({ eq: EQ_B, fp: B });

const paste = (page, text) => page.getByLabel("Fingerprints or records").fill(text);
const overlay = (page) => card(page, "Overlay");
const firstMatrixRow = (page) =>
  card(page, "Similarity matrix").getByRole("row").nth(1).getByRole("button").allTextContents();
const openValueBoxes = async (page) => {
  await page.getByRole("radio", { name: "Type two values" }).check();
  return ["Value A", "Value B"].map((name) => page.getByRole("textbox", { name }));
};
const bitsOf = (area, mark) =>
  area.locator(`.grid g:has(.mark.${mark})`).evaluateAll((cells) => cells.map((cell) => Number(cell.dataset.bit)));
const span = (scope, tool, argument, record) =>
  JSON.stringify({
    "gen_ai.tool.name": tool,
    [`toolsift.arg.${argument}`]: record,
    "toolsift.arg_scope_id": scope.repeat(16),
  });

test("opens on an example, decoded and overlaid", "", async (page) => {
  await shows(overlay(page), /Similar\. 6 shared bits of 9\..*Estimate0\.66.*Jaccard0\.67.*Containment0\.86/);
  assert.deepEqual(await bitsOf(overlay(page), "shared"), [27, 48, 51, 97, 107, 109]);
  assert.deepEqual(await bitsOf(overlay(page), "a"), [35, 122]);
  assert.deepEqual(await bitsOf(overlay(page), "b"), [11]);
  await shows(card(page, "Value A"), "8 bits27 35 48 51 97 107 109 122");
  assert.equal(await card(page, "Value A").locator("[data-bit]").count(), 128);
  await checkAccess(page);
});

test("reads a pair however it was copied", "", async (page) => {
  const otlp = (record) => JSON.stringify({ key: "toolsift.arg.name", value: { stringValue: record } });
  const jaeger = (record) => JSON.stringify({ key: "toolsift.arg.name", type: "string", value: record }, null, 2);
  for (const text of [
    `${A} ${B}`,
    `  "${A.toUpperCase()}",\r\n\t'0x${B}'  `,
    `“${A}”\u00a0\u200b‘${B}’`,
    `${A.replace(/..../g, "$& ")}\n${B.slice(0, 20)}\n${B.slice(20)}`,
    recordA + recordB,
    `${recordA}\n${B}`,
    `${recordA}\n${recordB}`.toUpperCase(),
    JSON.stringify([JSON.parse(recordA), JSON.parse(recordB)], null, 2),
    JSON.stringify(JSON.stringify([recordA, recordB], null, 1)),
    `"${recordA}","${recordB}"`.replaceAll(/"(?=[\w:,}])|(?<=[\w{])"/g, '""'),
    `${recordA} ${recordB}`.replaceAll('"', "&quot;"),
    `${recordA} ${recordB}`.replaceAll('"', "\\u0022"),
    encodeURIComponent(`${recordA} ${recordB}`),
    `{'digest': '${EQ_A}', 'similarity': '${A}'} {'similarity': '${B}', 'digest': '${EQ_B}'}`,
    `arg.name.eq\t${EQ_A}\narg.name.fp\t${A}\narg.name.eq\t${EQ_B}\narg.name.fp\t${B}`,
    `{"traceId":"${"1".repeat(32)}","attributes":[${otlp(recordA)}]} {"traceId":"${"2".repeat(32)}","attributes":[${otlp(recordB)}]}`,
    jaeger(recordA) + jaeger(recordB),
    span("a", "search", "name", recordA) + span("a", "search", "name", recordB),
  ]) {
    await paste(page, text);
    assert.match(await overlay(page).innerText(), /6 shared bits of 9.*2 only in A.*1 only in B/s, text);
    assert.equal(await card(page, "Value C").count(), 0, text);
  }
});

test("says when values are not comparable, and why", "", async (page) => {
  for (const [text, sentence] of [
    [span("a", "search", "q", recordA) + span("b", "search", "q", recordB), /Not comparable.*different scopes/],
    [span("a", "search", "q", recordA) + span("a", "find", "q", recordB), /Not comparable.*search and find/],
    [span("a", "search", "q", recordA) + span("a", "search", "r", recordB), /Not comparable.*arguments q and r/],
    [`{"fp":"${A}"} {"fpx":"${B}"}`, /Not comparable.*fp and the other a wide fpx/],
    [`{"eq":"${EQ_A}","fp":"${A}"} {"eq":"${EQ_B}","fpx":"${B}"}`, /Changed.*no telling by how much/],
    [`${recordA} {"present":true}`, /Not comparable.*B has no fingerprint/],
    ['{"present":true} {"present":true}', /Not comparable/],
    [`${A} ${"0".repeat(32)}`, /Not comparable.*no bit set/],
    [`{"eq":"${EQ_A}"} {"eq":"${EQ_B}"}`, /Changed/],
    [`{"count":2,"eq":"${EQ_A}"} {"count":2,"eq":"${EQ_A}"}`, /Same value/],
    ['{"value":10} {"value":20}', /Changed/],
    [`${recordA} {"eq":"${EQ_B}","fp":"${A}"}`, /Same bits.*values still differ/],
  ]) {
    await paste(page, text);
    assert.match(await overlay(page).innerText(), sentence, text);
  }
});

test("of whole spans, the first pair that can be compared is shown", "", async (page) => {
  const withLimit = (record) => `toolsift.arg.limit: {"value":5}\ntoolsift.arg.name: ${record}\n`;
  await paste(page, withLimit(recordA) + withLimit(recordB));
  await shows(overlay(page), /6 shared bits of 9.*2 only in B.*1 only in D/);
});

test("each span keeps its own tool and scope, however many arguments it has", "", async (page) => {
  const attributes = (scope, records) => ({
    "toolsift.arg_scope_id": scope.repeat(16),
    ...Object.fromEntries(Object.entries(records).map(([name, record]) => [`toolsift.arg.${name}`, record])),
  });
  const asCall = (tool, attributes) => ({ tool, attributes });
  const asAttributes = (tool, attributes) => ({ ...attributes, "gen_ai.tool.name": tool });
  const asZipkin = (tool, tags) => ({ traceId: "1".repeat(32), id: "2".repeat(16), name: `tools/call ${tool}`, tags });
  for (const shape of [asCall, asAttributes, asZipkin]) {
    for (const others of [{ limit: '{"value":5}' }, { limit: '{"value":5}', page: '{"value":1}' }]) {
      for (const [tool, scope, sentence] of [
        ["search", "b", /Not comparable.*different scopes/],
        ["find", "a", /Not comparable.*search and find/],
        ["search", "a", /Similar/],
      ]) {
        const text = [
          shape("search", attributes("a", { q: recordA, ...others })),
          shape(tool, attributes(scope, { q: recordB })),
        ]
          .map((span) => JSON.stringify(span))
          .join("\n");
        await paste(page, text);
        assert.match(await overlay(page).innerText(), sentence, text);
        assert.equal(await card(page, "Input").locator(".notice").count(), 0, text);
      }
    }
  }
  for (const value of [recordB, B]) {
    await paste(page, `${JSON.stringify(asCall("search", attributes("a", { q: recordA })))}\n${value}`);
    assert.match(await overlay(page).innerText(), /6 shared bits of 9/, value);
  }
});

test("loose text with several scopes or tools gets a warning, and no guess", "", async (page) => {
  const rows = (scope, tool, record) => `arg.q: ${record}\narg_scope_id: ${scope.repeat(16)}\ntool.name: ${tool}\n`;
  await paste(page, rows("a", "search", recordA) + rows("b", "search", recordB));
  await shows(card(page, "Input").locator(".notice"), "names 2 scopes");
  assert.deepEqual((await card(page, "Value A").locator("dt").allTextContents()).slice(0, 3), [
    "tool",
    "argument",
    "fp",
  ]);
  await paste(page, rows("a", "search", recordA) + rows("a", "find", recordB));
  await shows(card(page, "Input").locator(".notice"), "names 2 tools");
  await paste(page, rows("a", "search", recordA) + rows("a", "search", recordB));
  assert.equal(await card(page, "Input").locator(".notice").count(), 0);
});

test("helps with nothing, with one value and with a cut one", "", async (page) => {
  await paste(page, "");
  await shows(overlay(page), "Paste two fingerprints");
  await paste(page, `${A}\n${B.slice(1)}`);
  await shows(overlay(page), "Paste one more");
  await shows(card(page, "Input"), "has 31 hex digits, and a fingerprint has 32");
  await checkAccess(page);
  await paste(page, `${A} `.repeat(30));
  await shows(card(page, "Input"), "Only the first 26 of 30");
});

test("a link opens a pair", `#a=${B.toUpperCase()}&b=${A}`, async (page) => {
  await shows(overlay(page), /1 only in A.*2 only in B/);
  assert.equal(await page.getByRole("link", { name: "Link to this pair" }).getAttribute("href"), `#a=${B}&b=${A}`);
  await page.goto(page.url().replace(/#.*/, `#a=${A}&b=${A}`));
  await shows(overlay(page), "Same bits");
});

test("a link says which of its values is not a fingerprint", `#a=${A}&b=zz`, async (page) => {
  const warnings = card(page, "Input").locator(".notice");
  await shows(warnings, "“b” is not a fingerprint");
  assert.equal(await warnings.count(), 1);
  await paste(page, `${A} ${B}`);
  assert.equal(await warnings.count(), 0);
});

test("three or more give a matrix, whose cells choose the pair", "", async (page) => {
  await paste(page, `${A} ${B} ${"f".repeat(2).padEnd(32, "0")} {"present":true}`);
  const cells = await firstMatrixRow(page);
  assert.deepEqual([cells[0], cells[2]], ["0.66", "n/a"]);
  await page.getByRole("button", { name: "B against C" }).press("Enter");
  await shows(overlay(page), /Different\. 0 shared bits of 15.*7 only in B.*8 only in C/);
  await checkAccess(page);
});

test("typed texts show each trigram's bit, collisions included", "", async (page) => {
  await page.getByRole("radio", { name: "Type two values" }).check();
  await shows(overlay(page), "6 shared bits of 9");
  await shows(card(page, "Features of A"), `fp ${A}`);
  const trigrams = await card(page, "Features of B").locator("li .code").allTextContents();
  assert.deepEqual(trigrams, ["‹co", "con", "ont", "nta", "tac", "act", "ct›"]);

  await page.getByRole("textbox", { name: "Value A" }).fill("the quick brown fox jumps over a dog");
  const chips = await card(page, "Features of A")
    .locator("li")
    .evaluateAll((items) => items.map((item) => [item.dataset.bit, item.textContent]));
  const crowded = chips.filter(([bit]) => chips.filter(([other]) => other === bit).length > 1);
  assert.ok(crowded.length > 0);
  for (const [, text] of crowded) assert.match(text, /collision/);
  assert.equal(await overlay(page).locator(`[data-bit="${crowded[0][0]}"] .collision`).count(), 1);
  await checkAccess(page);
});

test("typed lists, long text and another key", "", async (page) => {
  await page.getByRole("radio", { name: "Type two values" }).check();
  await page.getByRole("radio", { name: "List" }).check();
  await shows(overlay(page), "2 shared bits of 4");

  await page.getByRole("radio", { name: "Text", exact: true }).check();
  await page.getByRole("button", { name: "Random key" }).click();
  assert.doesNotMatch(await card(page, "Features of A").innerText(), new RegExp(A));

  await page.getByRole("textbox", { name: "Value A" }).fill("a text that is longer than forty characters");
  await shows(card(page, "Features of A"), /No fingerprint: .*40/);
  await page.getByLabel("Wide fingerprints").check();
  await shows(card(page, "Features of A"), /fpx [\da-f]{32}/);
  await shows(overlay(page), "Not comparable");
});

test("typed text enters neither the URL, nor storage, nor a request", "", async (page) => {
  const [url, requests] = [page.url(), []];
  page.on("request", (request) => requests.push(request.url()));
  await page.getByRole("radio", { name: "Type two values" }).check();
  await page.getByRole("button", { name: "Random key" }).click();
  await page.getByRole("textbox", { name: "Value A" }).pressSequentially("canary\n");
  await shows(card(page, "Features of A"), "ana");

  const kept = await page.evaluate(async () => [
    localStorage.length,
    sessionStorage.length,
    document.cookie,
    history.state,
    await indexedDB.databases(),
  ]);
  assert.deepEqual([page.url(), kept], [url, [0, 0, "", null, []]]);
  assert.deepEqual(
    requests.filter((request) => !request.endsWith("icon.svg")),
    [],
  );
});

test("the keyboard reaches the views and the theme", "", async (page) => {
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const light = await background();
  for (const key of ["Tab", "Tab", "Tab", "Tab", "Enter"]) await page.keyboard.press(key);
  assert.notEqual(await background(), light);
  for (const key of ["Shift+Tab", "Enter"]) await page.keyboard.press(key);
  await shows(page.locator("[aria-current=page]"), "Tools");
  await page.goBack();
  await shows(overlay(page), "6 shared bits");
});

const warnings = (page) => card(page, "Input").locator(".notice");
const box = (page) => page.getByLabel("Fingerprints or records");
const [ID_A, ID_B] = ["9f3c1d7be2a84c65b0d19e7f5a3c8b21", "5e8a7c1f3b9d4e62a7f0c3d8b1e59a47"];

async function pasteByHand(page, text) {
  await page.evaluate((text) => navigator.clipboard.writeText(text), text);
  await box(page).click();
  await page.keyboard.press("ControlOrMeta+V");
}

test("ids beside the records are passed over, and named", "", async (page) => {
  for (const [name, attributes] of [
    ["runtime-id", (id, record) => JSON.stringify({ "runtime-id": id, "toolsift.arg.q": record })],
    ["runtime-id", (id, record) => `runtime-id\n${id}\ntoolsift.arg.q\n${record}`],
    ["traceparent", (id, record) => `traceparent=00-${id}-${id.slice(16)}-01 toolsift.arg.q=${record}`],
    ["image.digest", (id, record) => `image.digest: ${id}\nretry count: 2\ntoolsift.arg.q: ${record}`],
  ]) {
    const text = `${attributes(ID_A, recordA)}\n${attributes(ID_B, recordB)}`;
    await paste(page, text);
    assert.match(await overlay(page).innerText(), /6 shared bits of 9.*2 only in A/s, text);
    assert.equal(await card(page, "Value C").count(), 0, text);
    assert.match(await warnings(page).innerText(), new RegExp(`^Passed over 2 .*: ${name}\\.`), text);
  }
  await paste(page, `request ${ID_A} failed, and so did ${ID_B}`);
  await shows(overlay(page), "Paste two fingerprints");
  await paste(page, `${ID_A} ${ID_B}`);
  await shows(warnings(page), "more bits set than an fp can");
});

test("a table is read by its headings, or not at all", "", async (page) => {
  const rows = [
    ["eq", "fp"],
    [EQ_A, A],
    [EQ_B, B],
  ];
  for (const text of [
    ...["\t", ",", " ", " | "].map((separator) => rows.map((row) => row.join(separator)).join("\r\n")),
    rows.map((row) => `"${row.toReversed().join('";"')}"`).join("\n"),
    `| eq | fp |\n|---|---|\n| ${EQ_A} | ${A} |\n| ${EQ_B} | ${B} |`,
    `┌─eq──┬─fp──┐\n1. │ ${EQ_A} │ ${A} │\n2. │ ${EQ_B} │ ${B} │\n└──┴──┘`,
    `fp\n${A}\n${B}`,
  ]) {
    await paste(page, text);
    assert.match(await overlay(page).innerText(), /6 shared bits of 9.*2 only in A/s, text);
    assert.equal((await card(page, "Value C").count()) + (await warnings(page).count()), 0, text);
  }
  await paste(page, `fp,argument,tool\n${A},q,search\n${B},q,find`);
  await shows(overlay(page), /Not comparable.*search and find/);
  for (const text of [rows.flat().join("\n"), rows.flat().join(" "), `eq fp\n${EQ_A}\n${EQ_B}`]) {
    await paste(page, text);
    assert.match(await overlay(page).innerText(), /Paste two fingerprints/, text);
    assert.match(await warnings(page).innerText(), /Passed over/, text);
  }
});

test("a label does not make up for a lost digit", "", async (page) => {
  for (const label of [" ", ": ", "\n"]) {
    await paste(page, `A${label}${A.slice(1)}\nB${label}${B}`);
    assert.match(await overlay(page).innerText(), /Paste (one more|two)/, label);
    assert.match(await warnings(page).innerText(), /has 31 hex digits/, label);
    await paste(page, `A${label}${A}\nB${label}${B}`);
    assert.match(await overlay(page).innerText(), /6 shared bits of 9/, label);
  }
});

test("nested attributes are paired by argument, or get a warning", "", async (page) => {
  const nested = (name, arg) => JSON.stringify({ gen_ai: { tool: { name } }, toolsift: { arg } }, null, 2);
  for (const [text, sentence] of [
    [nested("search", { q: recordA }) + nested("find", { q: recordB }), /Not comparable.*search and find/],
    [
      ["search", "find"].map((tool) => JSON.stringify({ resource: `tools/call ${tool}`, arg: { q: recordA } })).join(),
      /search and find/,
    ],
    [nested("search", { q: JSON.parse(recordA), r: JSON.parse(recordB) }), /Not comparable.*arguments q and r/],
    [nested("search", { q: recordA, r: recordB }) + nested("search", { r: recordA }), /1 only in B.*2 only in C/s],
  ]) {
    await paste(page, text);
    assert.match(await overlay(page).innerText(), sentence, text);
    assert.equal(await warnings(page).count(), 0, text);
  }
  for (const text of [
    `arg:\n  query: ${recordA}\n  title: ${recordB}`,
    `{"search":{"q":${recordA}},"find":{"q":${recordB}}}`,
  ]) {
    await paste(page, text);
    assert.match(await warnings(page).innerText(), /not clear which argument/, text);
  }
});

test("a paste replaces the example, adds to your own text, and can be cleared", "", async (page) => {
  await pasteByHand(page, `${A}\n`);
  await shows(overlay(page), "Paste one more");
  await pasteByHand(page, A);
  await shows(overlay(page), "Same bits.");
  await page.getByRole("button", { name: "Clear" }).click();
  assert.equal(await box(page).inputValue(), "");
  await shows(overlay(page), "Paste two fingerprints");
});

test("a link keeps the verdict, and Back keeps the input", "", async (page) => {
  const text = `{"eq":"${EQ_A}","fpx":"${A}"} {"eq":"${EQ_B}","fpx":"${A}"} ${recordB}`;
  const isKept = async () => {
    await shows(overlay(page), "Same bits, but not the same value");
    assert.equal(await box(page).inputValue(), text);
  };
  await paste(page, text);
  await page.getByRole("link", { name: "Link to this pair" }).click();
  const link = page.url();
  await isKept();
  await page.goBack();
  await isKept();
  await page.goto(link.replace(/#.*/, `#a=${A}&b=${B}`));
  await shows(overlay(page), "Similar");
  await page.goBack();
  await isKept();

  await page.goto(link);
  await page.reload();
  await shows(overlay(page), "Same bits, but not the same value");
  await shows(card(page, "Value B"), `fpx${A}`);
});

test("equal bits are told from equal values, and typed text outlasts a change of kind", "", async (page) => {
  await paste(page, `${recordA} ${recordA} {"eq":"${EQ_B}","fp":"${A}"} ${A}`);
  assert.deepEqual(await firstMatrixRow(page), ["=", "≠", "1.00"]);

  const [a, b] = await openValueBoxes(page);
  await a.fill("1000");
  await b.fill("1000");
  await shows(overlay(page), "Same value");
  await b.fill("100000");
  await shows(overlay(page), "Same bits, but not the same value");
  await page.getByRole("radio", { name: "List" }).check();
  await page.getByRole("radio", { name: "Text", exact: true }).check();
  assert.deepEqual([await a.inputValue(), await b.inputValue()], ["1000", "100000"]);
  await shows(overlay(page), "Same bits, but not the same value");
});

test("a typo in a short value is not called a replacement, and no fingerprints give no score", "", async (page) => {
  const records = [..."12"].map((digit) => JSON.stringify({ eq: digit.repeat(32) }));
  await paste(page, [...records, records[0]].join("\n"));
  assert.deepEqual(await firstMatrixRow(page), ["≠", "="]);

  const [a, b] = await openValueBoxes(page);
  await a.fill("Oslo");
  await b.fill("Olso");
  await shows(overlay(page), "too short to tell a small edit from a replacement");
  await b.fill("Buenos Aires");
  await shows(overlay(page), "little in common");
});
