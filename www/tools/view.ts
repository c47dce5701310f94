import { FileFault, readTextFile } from "../../js/shared/files.js";
import { counted, sentence } from "../../js/shared/wording.js";
import { isPanel } from "../capture/devtools.js";
import { watchToolLists } from "../capture/tool-lists.js";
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
  const limitFields = { "Most tools": limit, "Most tokens": maxTokens };
  const remarks = h("div", { class: "stack", role: "status" });
  const summary = h("div", { role: "status" });
  const results = h("div", { class: "stack" });
  const legend = h("div", { class: "stack" });
  const usePageList = button("Use this page's tools", () => load("This page", fetched));
  let catalog: Catalog | undefined;
  /** In the DevTools panel, the tools that the inspected page has fetched. */
  let fetched = "";

  async function readList(): Promise<void> {
    const text = list.value;
    usePageList.hidden = fetched === "" || fetched === text;
    const origin = text === fetched ? " that this page fetched" : "";
    const outcome = text.trim() === "" ? undefined : await readCatalog(text).catch(faultOf);
    if (text !== list.value) return;
    catalog = typeof outcome === "string" ? undefined : outcome;
    fill(
      remarks,
      typeof outcome === "string" && notice("critical", sentence(outcome)),
      catalog &&
        h("p", { class: "hint" }, `${counted(catalog.index.tools.length, "tool")}${origin}, ranked by keywords alone.`),
      catalog?.problems.map((problem) => notice("warning", problem)),
    );
    fill(legend, catalog && modeLegend(catalog));
    await rank();
  }

  async function rank(): Promise<void> {
    const [wrong] = Object.entries(limitFields).find(([, { validity }]) => !validity.valid) ?? [];
    if (!catalog || wrong) {
      fill(
        summary,
        wrong
          ? notice("critical", `“${wrong}” must be a whole number of 1 or more, or be left empty.`)
          : empty("Paste a tool list, or load the sample, to see which tools an agent would be given."),
      );
      fill(results);
      return;
    }
    const limits = { limit: numberIn(limit), maxTokens: numberIn(maxTokens) };
    const [headline, rows] = await ranking(catalog, task.value, limits);
    fill(summary, headline);
    fill(results, rows);
  }

  async function load(name: string, text: string | Promise<string>): Promise<void> {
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

  /** The inspected page's list fills the text box only if the user has put nothing there. */
  function offerFetched(tools: object): void {
    const isFree = list.value === fetched || list.value.trim() === "";
    fetched = JSON.stringify(tools, null, 2);
    if (!isFree) usePageList.hidden = false;
    else if (list.value !== fetched) void load("This page", fetched);
  }

  if (isPanel) watchToolLists(offerFetched);
  list.addEventListener("input", readList);
  for (const input of [task, limit, maxTokens]) input.addEventListener("input", rank);
  void readList();

  const element = h(
    "div",
    { class: "view narrow tools" },
    card(
      "Catalog",
      field("A tools/list result", list),
      h(
        "div",
        { class: "row" },
        filePicker("Open a file", loadFile, {}),
        button("Load the sample", loadSample),
        usePageList,
      ),
      remarks,
      legend,
    ),
    card(
      "Ranking",
      h(
        "div",
        { class: "fields" },
        field("Task", task),
        Object.entries(limitFields).map(([label, input]) => field(label, input)),
      ),
      summary,
      results,
    ),
  );
  return { element, drop: loadFile };
}

function numberIn({ valueAsNumber }: HTMLInputElement): number | undefined {
  return Math.min(valueAsNumber, 1e9) || undefined;
}

function faultOf(error: unknown): string {
  return error instanceof FileFault && error.line ? `Line ${error.line}: ${error.message}` : reasonOf(error);
}
