import { formatList } from "../../js/traces/formats.js";
import { isPanel } from "../capture/devtools.js";
import { fill, h } from "../ui/dom.js";
import { fetchOwn } from "../ui/fetch.js";
import { reasonOf } from "../ui/format.js";
import { button, field, filePicker, notice, PRIVATE_INPUT } from "../ui/parts.js";
import type { View } from "../ui/view.js";
import type { Source } from "../worker/files.js";
import type { Overview, Progress } from "../worker/service.js";
import { withDiff } from "./diff.js";
import { explorer } from "./explorer.js";
import { watchPage } from "./live.js";
import { openSession, type Session } from "./session.js";
import { caption, originsOf, problemNotices } from "./status.js";

const SAMPLE: Source = { name: "Sample", path: "sample/calls.jsonl" };

export function tracesView(): View {
  const title = h("div", { class: "row", role: "status" });
  const later = h("span", {}, filePicker("Compare with…", loadLater, { multiple: true }));
  const toolbar = h(
    "div",
    { class: "row spread" },
    title,
    h("div", { class: "row" }, sourceButtons(""), later, button("Clear", clear)),
  );
  const welcome = welcomeCard(h("div", { class: "row" }, sourceButtons("primary")));
  const pasteBox = h("textarea", { ...PRIVATE_INPUT, class: "code", rows: 3 });
  const pasteArea = h("div", { class: "card", hidden: true }, field("Paste a trace here", pasteBox));
  const progress = h("div", { class: "stack" });
  const errors = h("div", { class: "stack", role: "alert" });
  const warnings = h("div", { class: "stack" });
  const content = h("div");
  const live = isPanel ? watchPage(render) : undefined;
  let opened: { session: Session; overview: Overview; element: HTMLElement; before: Source[] } | undefined;
  let loading: Session | undefined;
  let filesInUrl: string | null = null;

  function sourceButtons(style: string) {
    return [
      filePicker("Open files", load, { multiple: true, style }),
      button("Paste", () => {
        pasteArea.hidden = false;
        pasteBox.focus();
      }),
      button("Load the sample", () => load([SAMPLE])),
    ];
  }

  function render(): void {
    const shown = opened ?? live?.current();
    [toolbar.hidden, later.hidden] = [!shown, !opened];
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

  function loadLater(files: File[]): void {
    if (opened && files.length > 0) void load(opened.before, files);
  }

  /** The trace on show stays until another has been read. Files to compare with are read along with it. */
  async function load(before: Source[], after: Source[] = []): Promise<void> {
    const sources = [...before, ...after];
    if (sources.length === 0) return;
    stopLoading();
    fill(errors);
    const meter = progressMeter(stopLoading);
    fill(progress, meter.element);
    const session = openSession(meter.show);
    loading = session;
    try {
      const overview = await session.ask("read", sources);
      if (overview.summary.calls === 0) return fill(errors, problemNotices(overview));
      const hasSides = after.length > 0 || originsOf(overview.readings).length === 2;
      const { element, update } = hasSides ? withDiff(explorer(session), session, after.length) : explorer(session);
      opened?.session.close();
      [opened, loading] = [{ session, overview, element, before }, undefined];
      [pasteArea.hidden, pasteBox.value] = [true, ""];
      render();
      void update(overview);
    } catch (error) {
      fill(errors, notice("critical", reasonOf(error)));
    } finally {
      stopLoading();
    }
  }

  /** The files that `toolsift view` was given. */
  async function loadServed(secret: string): Promise<void> {
    const address = `files/${encodeURIComponent(secret)}`;
    try {
      const files: { name: string; folder?: string }[] = await (await fetchOwn(address)).json();
      await load(files.map((file, position) => ({ ...file, path: `${address}/${position}` })));
    } catch (error) {
      fill(errors, notice("critical", `The list of files could not be read: ${reasonOf(error)}`));
    }
  }

  const element = h("div", { class: "view" }, toolbar, pasteArea, progress, errors, warnings, content);
  // Pasted text goes straight to the worker: a text box would take minutes to lay out a large trace.
  addEventListener("paste", (event) => {
    if (element.hidden || !event.clipboardData) return;
    event.preventDefault();
    const { files } = event.clipboardData;
    void load(files.length > 0 ? [...files] : [new File([event.clipboardData.getData("text")], "Pasted text")]);
  });
  pasteBox.addEventListener("input", () => load([new File([pasteBox.value], "Pasted text")]));
  render();

  return {
    element,
    drop: (files) => load(files),
    open(parameters) {
      const secret = parameters.get("files");
      if (secret === null || secret === filesInUrl) return;
      filesInUrl = secret;
      void loadServed(secret);
    },
  };
}

function welcomeCard(buttons: HTMLElement): HTMLElement {
  const [headline, text] = isPanel
    ? [
        "Waiting for a tool call",
        "MCP calls from this page appear here as they finish. Hide text, above, keeps their arguments and answers off the screen.",
      ]
    : [
        "Drop a log or a trace here",
        "See what to fix, and where an agent looped or corrected itself. The file is read in this page and sent nowhere.",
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
  const meter = h("progress", { "aria-label": "Progress" });
  return {
    element: h("div", { class: "card loading" }, text, meter, button("Cancel", onCancel, "small")),
    show({ label, share }) {
      if (text.textContent !== label) text.textContent = label;
      if (share === undefined) meter.removeAttribute("value");
      else meter.value = share;
    },
  };
}
