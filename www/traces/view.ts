import { isRotation } from "../../js/shared/log-names.js";
import { formatList } from "../../js/traces/formats.js";
import { isPanel } from "../capture/devtools.js";
import { type Child, fill, h } from "../ui/dom.js";
import { reasonOf } from "../ui/format.js";
import { button, field, filePicker, notice, PRIVATE_INPUT } from "../ui/parts.js";
import type { View } from "../ui/view.js";
import type { Overview, Progress } from "../worker/service.js";
import type { Origin } from "../worker/sources.js";
import { withDiff } from "./diff.js";
import { explorer } from "./explorer.js";
import { watchPage } from "./live.js";
import { picked, served, toldApart, transferred } from "./origins.js";
import { openSession, type Session } from "./session.js";
import { caption, problemNotices } from "./status.js";

const SAMPLE: Origin = { name: "Sample", sources: [{ content: { address: "sample/calls.jsonl" } }] };

/** The files and folders of each run. Two runs can be compared, and their calls never join. */
type Runs = Origin[][];

export function tracesView(): View {
  const title = h("div", { class: "row", role: "status" });
  const compare = h("span");
  const toolbar = h(
    "div",
    { class: "row spread" },
    title,
    h("div", { class: "row" }, sourceButtons(""), compare, button("Clear", clear)),
  );
  const welcome = welcomeCard(
    h(
      "div",
      { class: "row" },
      sourceButtons("primary"),
      button("Load the sample", () => load([[SAMPLE]])),
    ),
  );
  const pasteBox = h("textarea", { ...PRIVATE_INPUT, class: "code", rows: 3 });
  const pasteArea = h("div", { class: "card", hidden: true }, field("Paste a trace here", pasteBox));
  const progress = h("div", { class: "stack" });
  const errors = h("div", { class: "stack", role: "alert" });
  const warnings = h("div", { class: "stack" });
  const content = h("div");
  const live = isPanel ? watchPage(render) : undefined;
  let opened: { session: Session; overview: Overview; element: HTMLElement } | undefined;
  let loading: Session | undefined;
  let filesInUrl: string | null = null;

  function sourceButtons(style: string) {
    return [
      filePicker("Open files", (files) => open(picked(files)), { multiple: true, style }),
      filePicker("Open a folder", (files) => open(picked(files)), { folder: true }),
      button("Paste", () => {
        pasteArea.hidden = false;
        pasteBox.focus();
      }),
    ];
  }

  function render(): void {
    const shown = opened ?? live?.current();
    [toolbar.hidden, compare.hidden] = [!shown, !opened];
    fill(title, shown && caption(shown.overview));
    fill(warnings, shown && problemNotices(shown.overview));
    const wanted = shown?.element ?? welcome;
    if (content.firstChild !== wanted) fill(content, wanted);
  }

  function clear(): void {
    stopLoading();
    if (!opened) void live?.clear();
    opened?.session.close();
    opened = undefined;
    fill(errors);
    render();
  }

  function stopLoading(): void {
    loading?.close();
    loading = undefined;
    fill(progress);
  }

  function open(origins: Promise<Origin[]>): void {
    void load(origins.then((found) => runsOf(toldApart(found, []))));
  }

  function openText(text: string): void {
    open(picked([new File([text], "Pasted text")]));
  }

  /** A folder is compared with a folder, and files with files. */
  function comparePicker(runs: Runs): Child {
    const folder = runs.flat().every(({ sources }) => sources[0]?.path !== undefined);
    const other = async (files: File[]) => toldApart(await picked(files), runs.flat());
    return filePicker("Compare with…", (files) => load(runs, other(files)), { multiple: true, folder });
  }

  /** The current trace stays until another has been read. A run to compare with is read along with it. */
  async function load(chosen: Runs | Promise<Runs>, other?: Promise<Origin[]>): Promise<void> {
    stopLoading();
    fill(errors);
    const meter = progressMeter(stopLoading);
    fill(progress, meter.element);
    const session = openSession(meter.show);
    loading = session;
    try {
      const runs = await chosen;
      const all = other ? [...runs, await other] : runs;
      if (all.some((run) => run.length === 0)) return fill(errors, notice("critical", "No file was found to read."));
      const overview = await session.ask("read", all);
      if (overview.summary.calls === 0) return fill(errors, problemNotices(overview));
      const comparison = { isAskedFor: other !== undefined, join: () => load([runs.flat()]) };
      const { element, update } = all.length > 1 ? withDiff(explorer(session), session, comparison) : explorer(session);
      opened?.session.close();
      [opened, loading] = [{ session, overview, element }, undefined];
      [pasteArea.hidden, pasteBox.value] = [true, ""];
      fill(compare, comparePicker(runs));
      fill(progress);
      render();
      void update(overview);
    } catch (error) {
      if (loading === session) fill(errors, notice("critical", `Reading stopped: ${reasonOf(error)}`));
    } finally {
      if (loading === session) stopLoading();
    }
  }

  const element = h("div", { class: "view" }, toolbar, pasteArea, progress, errors, warnings, content);
  // Pasted text goes straight to the worker: a text box would take minutes to lay out a large trace.
  addEventListener("paste", (event) => {
    if (element.hidden || !event.clipboardData) return;
    event.preventDefault();
    if (event.clipboardData.files.length > 0) open(transferred(event.clipboardData));
    else openText(event.clipboardData.getData("text"));
  });
  pasteBox.addEventListener("input", () => openText(pasteBox.value));
  render();

  return {
    element,
    drop: (_, transfer) => open(transferred(transfer)),
    open(parameters) {
      const secret = parameters.get("files");
      if (secret === null || secret === filesInUrl) return;
      filesInUrl = secret;
      open(served(secret));
    },
  };
}

/** Two files or folders may be a before and an after, unless their names show that they are parts of one log. */
function runsOf(origins: Origin[]): Runs {
  const [a, b, ...more] = origins;
  return a && b && more.length === 0 && !isRotation(a.name, b.name) ? [[a], [b]] : [origins];
}

function welcomeCard(buttons: HTMLElement): HTMLElement {
  const [headline, text] = isPanel
    ? [
        "Waiting for a tool call",
        "MCP calls from this page appear here as they finish. Hide text, above, keeps their arguments and results off the screen.",
      ]
    : [
        "Drop logs, traces or a folder here",
        "See what to fix, and where an agent looped or corrected itself. Your files are read in this page and sent nowhere.",
      ];
  return h(
    "div",
    { class: "card welcome" },
    h("img", { src: "icon.svg", alt: "", width: 40, height: 40 }),
    h("h2", {}, headline),
    h("p", {}, text),
    buttons,
    h("p", { class: "hint" }, `It reads ${formatList().readable}, gzipped or not.`),
  );
}

function progressMeter(onCancel: () => void): { element: HTMLElement; show(progress: Progress): void } {
  const text = h("span", { role: "status" }, "Starting");
  const meter = h("progress", { "aria-label": "Progress", value: 0 });
  return {
    element: h("div", { class: "card loading" }, text, meter, button("Cancel", onCancel, "small")),
    show({ label, share }) {
      if (text.textContent !== label) text.textContent = label;
      meter.value = share;
    },
  };
}
