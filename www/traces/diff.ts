import type { Diff, ToolDiff, Trend } from "../../js/shared/diff.js";
import { conclusion, type RateRow, rateRows, sideNotes, toolNotes, toolRows } from "../../js/shared/diff-wording.js";
import { counted, moment } from "../../js/shared/wording.js";
import { type Child, fill, h } from "../ui/dom.js";
import { reasonOf, words } from "../ui/format.js";
import { button, card, choice, empty, gradually, notice, table } from "../ui/parts.js";
import type { Overview, Side, Sides } from "../worker/service.js";
import type { Explorer } from "./explorer.js";
import type { Session } from "./session.js";
import { someNames } from "./status.js";

type Place = "first" | "second";

/** How the two runs were opened, and how to reopen them as one. */
export interface Comparison {
  /** Whether the user chose the second run with "Compare with…". */
  isAskedFor: boolean;
  /** Reads both sides again as one run. */
  join(): void;
}

const OTHER = { first: "second", second: "first" } as const;

const TONES: Partial<Record<Trend, string>> = { better: "tag ok", worse: "tag critical" };

/** Offers a before-and-after beside the timeline of two runs. Their times give the order, or else the page asks. */
export function withDiff(timeline: Explorer, session: Session, { isAskedFor, join }: Comparison): Explorer {
  let sides: Sides;
  let earlier: Place | undefined;
  /** The timeline can scroll to its first finding only once it is in sight. */
  let pending: Overview | undefined;
  const report = h("div", { class: "stack diff", tabindex: -1 });
  const together = h("div", { class: "stack" }, timeline.element);
  const swap = button("Swap the sides", () => earlier && showDiff(OTHER[earlier]));
  const mode = choice("How to show the files", { together: "Together", diff: "Before and after" }, () => {
    const isDiff = mode.get() === "diff";
    [together.hidden, report.hidden, swap.hidden] = [isDiff, !isDiff, !(isDiff && earlier)];
    if (isDiff && !report.hasChildNodes()) start();
    if (isDiff || !pending) return;
    void timeline.update(pending);
    pending = undefined;
  });

  function start(): void {
    const lacking = [sides.first, sides.second].find(({ calls }) => calls === 0);
    const known = earlierOf(sides);
    const answer = (place: Place) => showDiff(place).then(() => report.focus({ preventScroll: true }));
    if (lacking) fill(report, notice("critical", nameOf(lacking), " has no tool calls to compare."));
    else if (known) void showDiff(known);
    else fill(report, question(sides, answer));
  }

  async function showDiff(place: Place): Promise<void> {
    [earlier, swap.hidden] = [place, false];
    fill(report, empty("Comparing"));
    try {
      fill(report, diffReport(await session.ask("diff", place), { before: sides[place], after: sides[OTHER[place]] }));
    } catch (error) {
      fill(report, notice("critical", reasonOf(error)));
    }
  }

  const element = h(
    "div",
    { class: "stack", hidden: true },
    h("div", { class: "row" }, mode.element, swap),
    together,
    report,
  );
  return {
    element,
    async update(overview) {
      [pending, sides] = [overview, await session.ask("sides")];
      if (sides.sharedScopes > 0 && !isAskedFor) together.prepend(joinOffer(sides, join));
      element.hidden = false;
      mode.set(isAskedFor ? "diff" : "together");
    },
  };
}

/** The side that ended before the other began. */
function earlierOf({ first: { period: a }, second: { period: b } }: Sides): Place | undefined {
  if (!a || !b) return undefined;
  return a.to < b.from ? "first" : b.to < a.from ? "second" : undefined;
}

function nameOf({ origins }: Side): HTMLElement {
  return h("bdi", {}, someNames(origins));
}

function startOf({ period }: Side): string {
  return period ? `, from ${moment(period.from)}` : "";
}

function question(sides: Sides, onAnswer: (earlier: Place) => void): HTMLElement {
  const timeless = [sides.first, sides.second].find(({ period }) => !period);
  const answer = (place: Place) =>
    h(
      "div",
      { class: "row" },
      button(nameOf(sides[place]), () => onAnswer(place)),
      h("span", { class: "hint" }, counted(sides[place].calls, "call"), startOf(sides[place])),
    );
  return card(
    "Which run came first?",
    h("p", {}, timeless ? ["The calls in ", nameOf(timeless), " have no times."] : "The two runs overlap in time."),
    answer("first"),
    answer("second"),
  );
}

function joinOffer({ first, second, sharedScopes }: Sides, join: () => void): HTMLElement {
  return notice(
    "info",
    [nameOf(first), " and ", nameOf(second), ` have ${counted(sharedScopes, "session")} in common. `],
    "They are analyzed as two separate runs. ",
    button("Read them as one run", join, "link"),
  );
}

function diffReport(diff: Diff, sides: Record<"before" | "after", Side>): Child {
  const { tools, total } = diff;
  const fact = (side: "before" | "after"): Child => {
    const size = `${counted(diff[side].calls, "call")} in ${counted(diff.scopes[side], "session")}`;
    return [
      h("dt", {}, words(side)),
      h("dd", {}, nameOf(sides[side]), h("span", { class: "hint" }, ` ${size}`, startOf(sides[side]))),
    ];
  };
  return [
    card(
      "What changed",
      conclusion(diff).map((sentence) => h("p", { class: "verdict" }, h("strong", {}, sentence))),
      h("dl", { class: "facts" }, fact("before"), fact("after")),
      tools.length > 1 && rateTable("All tools", rateRows(total)),
      sideNotes(diff).map((note) => h("p", { class: "hint" }, note)),
    ),
    gradually(h("ul", { class: "stack", "aria-label": "Tools" }), tools, toolItem),
  ];
}

function toolItem(diff: ToolDiff): HTMLElement {
  const name = diff.server ? `${diff.tool} (${diff.server})` : diff.tool;
  const notes = toolNotes(diff).map((note) => h("p", { class: "hint" }, note));
  return h("li", { class: "card" }, h("h3", { class: "code" }, name), rateTable("Rate", toolRows(diff)), notes);
}

function rateTable(label: string, rows: RateRow[]): HTMLElement {
  const cells = ({ name, before, after, trend, verdict }: RateRow): Child[] => [
    name,
    ...[before, after].map((share) => share.replace(/ +(\d+%)/, " ($1)")),
    h("span", { class: TONES[trend] ?? "hint" }, verdict),
  ];
  return table(label, [label, "Before", "After", "Change"], rows.map(cells));
}
