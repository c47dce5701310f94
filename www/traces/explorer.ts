import { knowsWaste, withoutFindings } from "../../js/shared/summary.js";
import { figure } from "../../js/shared/wording.js";
import { fill, h } from "../ui/dom.js";
import { card, empty, field, setOptions } from "../ui/parts.js";
import { virtualList } from "../ui/virtual-list.js";
import type { FindingCard, Overview } from "../worker/service.js";
import type { CallRow, Filter, ScopeRow } from "../worker/timeline.js";
import type { Outcome } from "../worker/trace.js";
import { type CallActions, callDetail, scopeDetail } from "./call.js";
import { findingList } from "./findings.js";
import { heatMap } from "./heat-map.js";
import { kindName } from "./labels.js";
import { drawRow } from "./rows.js";
import type { Session } from "./session.js";
import { toolSummary } from "./summary.js";

const TOOLS_OFFERED = 2000;

export interface Explorer {
  element: HTMLElement;
  /** Shows the session's trace. Called again as a live trace grows, it keeps the reader's place. */
  update(overview: Overview): Promise<void>;
}

/** Findings, timeline, call, heat map and summary of the trace in one session. */
export function explorer(session: Session): Explorer {
  const [toolFilter, kindFilter] = [h("select"), h("select")];
  const findings = h("div", { class: "pane stack", tabindex: -1 });
  const detail = h("div", { class: "pane stack", role: "group", "aria-label": "The chosen call", tabindex: 0 });
  const summary = h("div", { class: "stack" });
  const noRows = empty("No call passes both filters.");
  const timeline = virtualList<ScopeRow | CallRow>({
    id: "row",
    label: "Calls by scope",
    rowHeight: 30,
    load: (from, to) => session.ask("rows", from, to),
    draw: drawRow,
    onChoose: showDetail,
  });
  const heat = heatMap(session, showCall);
  const actions: CallActions = { showCall, showHeatMap: (choice) => heat.show(choice).then(heat.focus) };
  let tools: string[] = [];
  let whenNoFindings = "";
  let chosenCall = -1;
  let chosenOutcome: Outcome | undefined;
  let isFirstUpdate = true;

  async function showDetail(row: ScopeRow | CallRow): Promise<void> {
    chosenCall = row.type === "call" ? row.index : -1;
    const call = await session.ask("detail", chosenCall);
    chosenOutcome = call?.outcome;
    fill(detail, row.type === "scope" ? scopeDetail(row) : call && callDetail(call, actions));
    detail.scrollTop = 0;
  }

  /** Goes to a call, and lifts the filters if they hide it. */
  async function showCall(index: number): Promise<void> {
    if ((await session.ask("rowOf", index)) < 0) {
      toolFilter.value = kindFilter.value = "";
      chosenCall = index;
      await applyFilters("keep");
    }
    showRow(await session.ask("rowOf", index));
  }

  function showRow(row: number): void {
    timeline.jumpTo(row);
    timeline.element.focus();
  }

  function showFinding({ row, series }: FindingCard): void {
    showRow(row);
    void heat.show(series);
  }

  async function applyFilters(place: "keep" | "restart"): Promise<void> {
    // Tools are offered by position, since any text may be a name.
    const filter = {
      tool: tools[toolFilter.selectedIndex - 1],
      kind: (kindFilter.value || undefined) as Filter["kind"],
    };
    const result = await session.ask("filter", filter, chosenCall);
    const isFiltered = filter.tool !== undefined || filter.kind !== undefined;
    const whenNone = isFiltered ? "No finding passes the filters." : whenNoFindings;
    fill(findings, findingList(result.findings, whenNone, showFinding));
    setOptions(kindFilter, [
      ["", "All calls"],
      ["any", "Any finding"],
      ...result.kinds.map(([kind, total]): [string, string] => [kind, `${kindName(kind)} (${figure(total)})`]),
    ]);
    [noRows.hidden, timeline.element.hidden] = [result.rows > 0, result.rows === 0];
    timeline.reset(result.rows, { chosen: result.row, follow: place === "keep" });
    if (place === "keep") return;
    const [worst] = result.findings;
    findings.scrollTop = 0;
    if (result.rows > 0) timeline.jumpTo(worst?.row ?? 1);
    else fill(detail, empty("Choose a call to see its arguments."));
    if (worst) await heat.show(worst.series);
    else if (filter.tool !== undefined) await heat.show({ tool: filter.tool });
  }

  function filterByTool(tool: string): void {
    toolFilter.selectedIndex = tools.indexOf(tool) + 1;
    toolFilter.focus();
    void applyFilters("restart");
  }

  async function update(overview: Overview): Promise<void> {
    const busiest = overview.tools.slice(0, TOOLS_OFFERED).map(({ tool }) => tool);
    tools = busiest.toSorted();
    whenNoFindings = withoutFindings(overview.summary);
    setOptions(toolFilter, [["", "All tools"], ...tools.map((tool): [string, string] => [`:${tool}`, tool])]);
    fill(summary, toolSummary(overview.tools, knowsWaste(overview.summary, overview.tools), filterByTool));
    const place = isFirstUpdate ? "restart" : "keep";
    isFirstUpdate = false;
    await heat.refresh(busiest);
    await applyFilters(place);
    // A reply may come long after its call.
    const call = await session.ask("detail", chosenCall);
    if (call && chosenOutcome === "unanswered" && call.outcome !== chosenOutcome) {
      chosenOutcome = call.outcome;
      fill(detail, callDetail(call, actions));
    }
  }

  for (const select of [toolFilter, kindFilter]) select.addEventListener("change", () => applyFilters("restart"));

  const filters = h("div", { class: "fields" }, field("Tool", toolFilter), field("Finding", kindFilter));
  const element = h(
    "div",
    { class: "stack" },
    h(
      "div",
      { class: "explorer" },
      card("Findings", findings),
      card("Timeline", filters, timeline.element, noRows),
      card("Call", detail),
    ),
    h("div", { class: "overviews" }, heat.element, card("Summary by tool", summary)),
  );
  return { element, update };
}
