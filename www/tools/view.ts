import { readTextFile } from "../../js/shared/files.js";
import { counted, sentence } from "../../js/shared/wording.js";
import { fill, h } from "../ui/dom.js";
import { fetchOwn } from "../ui/fetch.js";
import { reasonOf } from "../ui/format.js";
import { button, card, empty, field, filePicker, notice, PRIVATE_INPUT } from "../ui/parts.js";
import { piecesOf } from "../ui/pieces.js";
import type { View } from "../ui/view.js";
import { type Catalog, readCatalog } from "./catalog.js";
import { modeLegend, ranking } from "./ranking.js";

const SAMPLE_TASK = "Refund the last invoice of a customer";

export function toolsView(): View {
  const list = h("textarea", {
    ...PRIVATE_INPUT,
    class: "code",
    rows: 14,
    wrap: "off",
    placeholder: '{ "tools": [ … ] }',
  });
  const task = h("input", { ...PRIVATE_INPUT, type: "text" });
  const limit = h("input", { type: "number", min: 1, placeholder: "Automatic", autocomplete: "off" });
  const maxTokens = h("input", { type: "number", min: 1, placeholder: "No limit", autocomplete: "off" });
  const remarks = h("div", { class: "stack", role: "status" });
  const summary = h("div", { role: "status" });
  const results = h("div", { class: "stack" });
  const legend = h("div", { class: "stack" });
  let catalog: Catalog | undefined;

  async function readList(): Promise<void> {
    const text = list.value;
    const outcome = text.trim() === "" ? undefined : await readCatalog(text).catch(reasonOf);
    if (text !== list.value) return;
    catalog = typeof outcome === "string" ? undefined : outcome;
    fill(
      remarks,
      typeof outcome === "string" && notice("critical", sentence(outcome)),
      catalog && h("p", { class: "hint" }, `${counted(catalog.index.tools.length, "tool")}, ranked by keywords alone.`),
      catalog?.problems.map((problem) => notice("warning", problem)),
    );
    fill(legend, catalog && modeLegend(catalog));
    await rank();
  }

  async function rank(): Promise<void> {
    if (!catalog) {
      fill(summary, empty("Paste a tool list, or load the sample, to see which tools an agent would be given."));
      fill(results);
      return;
    }
    const limits = { limit: wholeNumberIn(limit), maxTokens: wholeNumberIn(maxTokens) };
    const [headline, rows] = await ranking(catalog, task.value, limits);
    fill(summary, headline);
    fill(results, rows);
  }

  async function load(name: string, text: Promise<string>): Promise<void> {
    try {
      list.value = await text;
      await readList();
    } catch (error) {
      fill(remarks, notice("critical", `${name}: ${reasonOf(error)}`));
    }
  }

  function loadSample(): void {
    task.value ||= SAMPLE_TASK;
    void load(
      "The sample",
      fetchOwn("sample/tools.json").then((response) => response.text()),
    );
  }

  function loadFile([file]: File[]): void {
    if (file) void load(file.name, readTextFile(piecesOf(new Response(file))));
  }

  list.addEventListener("input", readList);
  for (const input of [task, limit, maxTokens]) input.addEventListener("input", rank);
  void rank();

  const element = h(
    "div",
    { class: "view narrow tools" },
    card(
      "Catalog",
      field("A tools/list result", list),
      h("div", { class: "row" }, filePicker("Open a file", loadFile, {}), button("Load the sample", loadSample)),
      remarks,
      legend,
    ),
    card(
      "Ranking",
      h("div", { class: "fields" }, field("Task", task), field("Most tools", limit), field("Most tokens", maxTokens)),
      summary,
      results,
    ),
  );
  return { element, drop: loadFile };
}

function wholeNumberIn({ valueAsNumber }: HTMLInputElement): number | undefined {
  return valueAsNumber >= 1 ? Math.min(Math.floor(valueAsNumber), 1e9) : undefined;
}
