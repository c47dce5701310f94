import { knowsWaste, withoutFindings } from "../../js/shared/summary.js";
import { figure } from "../../js/shared/wording.js";
import { fill, h } from "../ui/dom.js";
import { card, empty, field, setOptions } from "../ui/parts.js";
import { virtualList } from "../ui/virtual-list.js";
import type { Opening } from "../worker/cards.js";
import type { Overview } from "../worker/service.js";
import type { CallRow, Filter, ScopeRow } from "../worker/timeline.js";
import { callPane } from "./call-pane.js";
import { cardLists } from "./findings.js";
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

/** Problems, findings, timeline, call, heat map and summary of the trace in one session. */
export function explorer(session: Session): Explorer {
  const [toolFilter, kindFilter] = [h("select"), h("select")];
  const problems = h("div", { class: "pane stack", tabindex: -1 });
  const problemsCard = card("What to fix", problems);
  const findings = h("div", { class: "pane stack", tabindex: -1 });
  const summary = h("div", { class: "stack" });
  const noRows = empty("No call matches both filters.");
  const timeline = virtualList<ScopeRow | CallRow>({
    id: "row",
    label: "Calls by session",
    rowHeight: 30,
    load: (from, to) => session.ask("rows", from, to),
    draw: drawRow,
    onChoose: showDetail,
  });
  const heat = heatMap(session, showCall);
  const detail = callPane(session, { showCall, showHeatMap: (choice) => heat.show(choice).then(heat.focus) });
  const cards = cardLists((opening) => open(opening).then(() => timeline.element.focus()));
  let tools: string[] = [];
  let whenNoFindings = "";
  let chosenCall = -1;
  /** The card that was chosen last. */
  let opened: Opening | undefined;
  let isFirstUpdate = true;

  /** A card stays marked while the reader steps through its calls. */
  async function showDetail(row: ScopeRow | CallRow): Promise<void> {
    chosenCall = row.type === "call" ? row.index : -1;
    const isOpening = opened?.call === chosenCall;
    const isOfCard = isOpening || (row.type === "call" && row.findings.some(({ key }) => key === opened?.key));
    if (!isOfCard) opened = undefined;
    cards.mark(opened?.key);
    if (row.type === "scope") detail.showScope(row);
    else await detail.showCall(chosenCall, isOpening ? opened?.against : undefined);
  }

  /** Goes to a call, and lifts the filters if they hide it. */
  async function goTo(index: number, opening = opened): Promise<void> {
    if ((await session.ask("rowOf", index)) < 0) {
      toolFilter.value = kindFilter.value = "";
      chosenCall = index;
      await applyFilters("keep");
    }
    const row = await session.ask("rowOf", index);
    opened = opening;
    timeline.jumpTo(row);
  }

  async function showCall(index: number): Promise<void> {
    await goTo(index);
    timeline.element.focus();
  }

  async function open(opening: Opening): Promise<void> {
    await goTo(opening.call, opening);
    await heat.follow(opening.series);
  }

  /** A restart opens on the given card, or else on the worst finding. */
  async function applyFilters(place: "keep" | "restart", first?: Opening): Promise<void> {
    // Tools are offered by position, since any text may be a name.
    const filter = {
      tool: tools[toolFilter.selectedIndex - 1],
      kind: (kindFilter.value || undefined) as Filter["kind"],
    };
    const result = await session.ask("filter", filter, chosenCall);
    const isFiltered = filter.tool !== undefined || filter.kind !== undefined;
    const whenNone = isFiltered ? "No finding matches the filters." : whenNoFindings;
    fill(findings, cards.findings(result.findings, { whenNone, listsInfo: filter.kind !== undefined }));
    setOptions(kindFilter, [
      ["", "All calls"],
      ["any", "Any finding"],
      ...result.kinds.map(([kind, total]): [string, string] => [kind, `${kindName(kind)} (${figure(total)})`]),
    ]);
    [noRows.hidden, timeline.element.hidden] = [result.rows > 0, result.rows === 0];
    timeline.reset(result.rows, { chosen: result.row, follow: place === "keep" });
    if (place === "keep") return;
    const opening = first ?? result.findings[0]?.[0].opening;
    findings.scrollTop = 0;
    if (opening) return open(opening);
    if (result.rows > 0) timeline.jumpTo(1);
    else detail.clear();
    if (filter.tool !== undefined) await heat.show({ tool: filter.tool });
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
    problemsCard.hidden = overview.problems.length === 0;
    fill(problems, cards.problems(overview.problems));
    fill(summary, toolSummary(overview.tools, knowsWaste(overview.summary, overview.tools), filterByTool));
    const place = isFirstUpdate ? "restart" : "keep";
    isFirstUpdate = false;
    await heat.refresh(busiest);
    await applyFilters(place, overview.problems[0]?.opening);
    await detail.refresh();
  }

  for (const select of [toolFilter, kindFilter]) select.addEventListener("change", () => applyFilters("restart"));

  const filters = h("div", { class: "fields" }, field("Tool", toolFilter), field("Finding", kindFilter));
  const element = h(
    "div",
    { class: "stack" },
    h(
      "div",
      { class: "explorer" },
      problemsCard,
      card("Findings", findings),
      card("Timeline", filters, timeline.element, noRows),
      card("Call", detail.element),
    ),
    h("div", { class: "overviews" }, heat.element, card("Summary by tool", summary)),
  );
  return { element, update };
}
