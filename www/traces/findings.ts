// The lists of problems and of findings. Choosing a card leads to its call on the timeline and the heat map.

import { costOf } from "../../js/shared/problems.js";
import { counted, figure } from "../../js/shared/wording.js";
import { type Child, fill, h } from "../ui/dom.js";
import { words } from "../ui/format.js";
import { button, empty, gradually, icon } from "../ui/parts.js";
import { oneTabStop } from "../ui/tab-stop.js";
import type { Alike, FindingCard, Opening, ProblemCard } from "../worker/cards.js";
import { shortScope } from "../worker/scope-ids.js";
import { kindName, withCode } from "./labels.js";

export interface CardLists {
  /** The most costly first. */
  problems(problems: ProblemCard[]): Child;
  /** The worst first. Those of severity `info` are only counted, unless they were asked for. */
  findings(groups: Alike[], options: { whenNone: string; listsInfo: boolean }): Child;
  /** Marks the card of this key as the chosen one, and no other. */
  mark(key: string | undefined): void;
}

export function cardLists(onChoose: (opening: Opening) => void): CardLists {
  const lists = { problems: h("div"), findings: h("div") };
  /** A live trace is drawn again with each call, which must not close what the reader has opened. */
  const unfolded = new Set<string>();
  let marked: string | undefined;

  function cardButton(opening: Opening, content: Child): HTMLElement {
    const element = button(content, () => onChoose(opening), "entry");
    element.dataset.key = opening.key;
    element.ariaCurrent = opening.key === marked ? "true" : null;
    return element;
  }

  /** Its content is made only once it is opened. */
  function fold(key: string, label: string, content: () => Child): Child {
    const body = h("div");
    const toggle = button(label, () => show(unfolded.delete(key) ? unfolded : unfolded.add(key)), "link more");
    function show(open: ReadonlySet<string>): void {
      toggle.ariaExpanded = String(open.has(key));
      fill(body, open.has(key) && content());
    }
    show(unfolded);
    return [toggle, body];
  }

  const findingItem = (finding: FindingCard, more?: Child) =>
    h("li", {}, cardButton(finding.opening, findingContent(finding)), more);

  function groupItem([worst, ...others]: Alike): HTMLElement {
    const list = () => gradually(h("ol", { class: "entries alike" }), others, (finding) => findingItem(finding));
    return findingItem(
      worst,
      others.length > 0 && fold(worst.opening.key, `${figure(others.length)} more like it`, list),
    );
  }

  const groupList = (groups: Alike[]) =>
    groups.length > 0 && gradually(h("ol", { class: "entries" }), groups, groupItem);

  return {
    problems(problems) {
      const item = (problem: ProblemCard) => h("li", {}, cardButton(problem.opening, problemContent(problem)));
      lists.problems = h("div", {}, gradually(h("ol", { class: "entries problems" }), problems, item));
      return oneTabStop(lists.problems);
    },
    findings(groups, { whenNone, listsInfo }) {
      if (groups.length === 0) return empty(whenNone);
      const counting = groups.filter(([{ severity }]) => severity === "info" && !listsInfo);
      const label = `${counted(counting.flat().length, "finding")} in ordinary work (info)`;
      lists.findings = h(
        "div",
        {},
        groupList(groups.slice(0, groups.length - counting.length)),
        counting.length > 0 &&
          h(
            "div",
            { class: "counted" },
            fold("info", label, () => groupList(counting)),
          ),
      );
      return oneTabStop(lists.findings);
    },
    mark(key) {
      marked = key;
      for (const list of Object.values(lists)) {
        for (const card of list.querySelectorAll<HTMLElement>(".entry")) {
          card.ariaCurrent = card.dataset.key === key ? "true" : null;
        }
      }
    },
  };
}

function problemContent(problem: ProblemCard): Child {
  const { message, advice, server, place } = problem;
  return [
    h("strong", { class: "message" }, message),
    h(
      "span",
      { class: "hint" },
      costOf(problem),
      server && [" · on ", h("bdi", {}, server)],
      " · ",
      h("bdi", {}, place),
    ),
    h("span", { class: "message advice" }, withCode(advice)),
  ];
}

function findingContent({ kind, severity, message, calls, from = 1, scopeId }: FindingCard): Child {
  return [
    icon(severity),
    h("strong", {}, kindName(kind)),
    h("span", { class: `tag ${severity}` }, words(severity)),
    h("span", { class: "message" }, message),
    h(
      "span",
      { class: "hint" },
      `${counted(calls, "call")} from call ${figure(from)}, session `,
      h("span", { class: "code" }, shortScope(scopeId)),
    ),
  ];
}
