import assert from "node:assert/strict";
import { card, checkAccess, shows, viewerTests } from "./support/browser.js";
import { A, B, EQ_A, EQ_B, ID_A, ID_B, PASTES, recordA, recordB, SIMILAR } from "./support/pastes.js";

const test = viewerTests();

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

test("reads a pair however it was copied, or says what to paste", "", async (page) => {
  for (const [expected, pastes] of PASTES) {
    for (const [name, text] of Object.entries(pastes)) {
      // One trip to the page for each text, since there are over a hundred.
      const shown = await page.evaluate((text) => {
        const input = document.querySelector(".compare textarea");
        input.value = text;
        input.dispatchEvent(new Event("input"));
        // biome-ignore lint/performance/useDomNodeTextContent: only what is shown counts
        return input.closest(".compare").innerText;
      }, text);
      assert.match(shown, expected, name);
      if (expected === SIMILAR) assert.doesNotMatch(shown, /Similarity matrix/, name);
    }
  }
});

test("says when values are not comparable, and why", "", async (page) => {
  for (const [text, sentence] of [
    [span("a", "search", "q", recordA) + span("b", "search", "q", recordB), /Not comparable.*different scopes/],
    [span("a", "search", "q", recordA) + span("a", "find", "q", recordB), /Not comparable.*search and find/],
    [span("a", "search", "q", recordA) + span("a", "search", "r", recordB), /Not comparable.*arguments, q and r/],
    [`{"fp":"${A}"} {"fpx":"${B}"}`, /Not comparable.*fp and the other a wide fpx/],
    [`{"eq":"${EQ_A}","fp":"${A}"} {"eq":"${EQ_B}","fpx":"${B}"}`, /Different.*two fingerprints of one kind/],
    [`${recordA} {"present":true}`, /Not comparable.*B has no fingerprint/],
    ['{"present":true} {"present":true}', /Not comparable/],
    [`fp\n${A}\n${EQ_B}`, /Not comparable.*B has more bits set than an fp can/],
    [`${A} ${"0".repeat(32)}`, /Not comparable.*no bit set/],
    [`{"eq":"${EQ_A}"} {"eq":"${EQ_B}"}`, /Different/],
    [`{"count":2,"eq":"${EQ_A}"} {"count":2,"eq":"${EQ_A}"}`, /Same value/],
    ['{"value":10} {"value":20}', /Different/],
    ['{"value":"10"}\n{"value":10}', /Different/],
    [['{"value":"true"}', '{"value":true}'].map((it) => JSON.stringify(it)).join("\n"), /Different/],
    ['"{""value"":""10""}"\n"{""value"":10}"', /Different/],
    ['{"value":"10","eq":null,"fp":""}\n{"value":10,"eq":null,"fp":""}', /Different/],
    [`{"query":${recordA},"title":${recordB}}`, /Not comparable.*query and title/],
    [`arg:\n  query: ${recordA}\n  title: ${recordB}`, /Not comparable.*query and title/],
    ['{"value":"a  b"}\n{"value":"a b"}', /Different/],
    ['{"value":"{a}"}\n{"value":"{b}"}', /Different/],
    ['{"value":9007199254740993}\n{"value":9007199254740992}', /Different/],
    [`{ "value": ["a", "b"] }\n${JSON.stringify('{"value":["a","b"]}')}`, /Same value/],
    [`{"value":"Contacts",${recordA.slice(1)}\n${recordA}`, /Same value/],
    [`{"value":"Contacts","fp":"${A}"}\n${recordA}`, /Same bits\./],
    [`${recordA} {"eq":"${EQ_A}","fp":"${B}"}`, /Not comparable.*not of one argument/],
    [`{"eq":"${EQ_A}","fpx":"${A}"} {"eq":"${EQ_A}","fpx":"${B}"}`, /Not comparable.*not of one argument/],
    [`{"value":1,"eq":"${EQ_A}"} {"value":1,"eq":"${EQ_B}"}`, /Not comparable.*not of one scope/],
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

test("helps with nothing, with one value and with a cut one", "", async (page) => {
  await paste(page, "");
  await shows(overlay(page), "Paste two records");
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
  await paste(page, [A, B, "ff".padEnd(32, "0"), '{"present":true}'].join("\n"));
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

async function pasteByHand(page, text) {
  await page.evaluate((text) => navigator.clipboard.writeText(text), text);
  await box(page).click();
  await page.keyboard.press("ControlOrMeta+V");
}

test("digits that are left out are named", "", async (page) => {
  await paste(page, `${ID_A}\t${recordA}\n${ID_B}\t${recordB}`);
  await shows(warnings(page), "Left out 9f3c1d7b… and 1 more");
  await paste(page, `trace id,fp\n${ID_A},${A}\n${ID_B},${B}`);
  assert.equal(await warnings(page).count(), 0);
  await paste(page, `${recordA}\n${recordB.replace(B, B.slice(1))}`);
  await shows(warnings(page), "has 31 hex digits");
});

test("values go by the names in a table's first column", "", async (page) => {
  const names = ["first try", "retry, 2nd", "<b>último</b>"];
  const rows = (fill) => [A, B, A].map((fp, at) => fill(names[at], fp)).join("\r\n");
  for (const text of [
    `attempt\tfp\n${rows((name, fp) => `${name}\t${fp}`)}`,
    `Export of 14 March\n\nattempt,trace id,fp\n${rows((name, fp) => `"${name}",${ID_A},${fp}`)}`,
    `| attempt | fp |\n|---|---|\n${rows((name, fp) => `| ${name} | ${fp} |`)}`,
    rows((name, fp) => `${name}\t${fp}`),
    rows((name, fp) => `${name}: {"fp":"${fp}"}`),
    `attempt\trecord\n${rows((name, fp) => `${name}\t{"fp":"${fp}"}`)}\n(3 rows)`,
    rows((name, fp) => JSON.stringify({ name, fp })),
  ]) {
    await paste(page, text);
    assert.deepEqual(await page.getByRole("rowheader").allTextContents(), names, text);
    await shows(overlay(page), /2 only in first try.*1 only in retry, 2nd/);
  }
  for (const [given, shown] of [
    [
      ["q", "q", "r"],
      ["q (A)", "q (B)", "r"],
    ],
    [
      ["q", "q", "q"],
      ["A", "B", "C"],
    ],
    [
      ["1", "2", "3"],
      ["A", "B", "C"],
    ],
    [
      ["q", "", ID_A],
      ["q", "B", "C"],
    ],
  ]) {
    await paste(page, `name,fp\n${given.map((name) => `${name},${A}`).join("\n")}`);
    assert.deepEqual(await page.getByRole("rowheader").allTextContents(), shown);
  }
  await paste(
    page,
    rows((name, fp) => `${name.repeat(20)}\t${fp}`),
  );
  await checkAccess(page);
});

test("a label does not make up for a lost digit", "", async (page) => {
  for (const label of [" ", ": ", "\t"]) {
    await paste(page, `A${label}${A.slice(1)}\nB${label}${B}`);
    assert.match(await overlay(page).innerText(), /Paste (one more|two)/, label);
    assert.match(await warnings(page).innerText(), /has 31 hex digits/, label);
    await paste(page, `A${label}${A}\nB${label}${B}`);
    assert.match(await overlay(page).innerText(), /6 shared bits of 9/, label);
  }
});

test("a paste replaces the example, adds to your own text, and can be cleared", "", async (page) => {
  await pasteByHand(page, `${A}\n`);
  await shows(overlay(page), "Paste one more");
  await pasteByHand(page, A);
  await shows(overlay(page), "Same bits.");
  await page.getByRole("button", { name: "Clear" }).click();
  assert.equal(await box(page).inputValue(), "");
  await shows(overlay(page), "Paste two records");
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

test("a link opens its pair after Clear, and after an example", "", async (page) => {
  for (const name of ["Clear", "A longer path"]) {
    await paste(page, `${recordB}\n${recordA}`);
    await page.getByRole("link", { name: "Link to this pair" }).click();
    const link = page.url();
    await page.getByRole("button", { name }).click();
    await page.goto(link);
    await shows(overlay(page), /1 only in A.*2 only in B/);
  }
});

test("a key edits an example or a link's pair, and wipes neither", "", async (page) => {
  for (const hash of ["", `#a=${A}&b=${B}`]) {
    if (hash) await page.goto(page.url() + hash);
    const before = await box(page).inputValue();
    await box(page).press("ControlOrMeta+End");
    await box(page).press("Enter");
    await box(page).pressSequentially(A);
    assert.equal(await box(page).inputValue(), `${before}\n${A}`);
    await shows(card(page, "Value C"), A);
  }
});

test("a table outlasts its links, another view and an example", "", async (page) => {
  const text = `name\tfp\none\t${A}\ntwo\t${B}\nthree\t${B}`;
  await paste(page, text);
  await page.getByRole("link", { name: "Link to this pair" }).click();
  await page.getByRole("button", { name: "two against three" }).click();
  for (const goBack of [() => page.goBack(), () => page.getByRole("link", { name: "Compare" }).click()]) {
    await page.getByRole("link", { name: "Tools" }).click();
    await shows(card(page, "Catalog"), "tools/list");
    await goBack();
    await shows(overlay(page), "Same bits");
    assert.equal(await box(page).inputValue(), text);
  }
  await page.getByRole("button", { name: "Four attempts" }).click();
  await box(page).press("Enter");
  await page.getByRole("button", { name: "Back to your text" }).click();
  assert.equal(await box(page).inputValue(), text);
});

test("equal bits are told from equal values, and typed text outlasts a change of kind", "", async (page) => {
  await paste(page, `${recordA} ${recordA} {"eq":"${EQ_B}","fp":"${A}"}\n${A}`);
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
