import { relate } from "../../js/shared/records.js";
import { counted, figure } from "../../js/shared/wording.js";
import { overlay, verdict } from "../bits/overlay.js";
import { fill, h } from "../ui/dom.js";
import { button, card, empty, field, setOptions } from "../ui/parts.js";
import type { CallBrief } from "../worker/detail.js";
import { shortScope } from "../worker/scope-ids.js";
import type { SeriesChoice, SeriesMenu } from "../worker/series.js";
import { heatGrid } from "./heat-grid.js";
import { OUTCOMES } from "./labels.js";
import type { Session } from "./session.js";

export interface HeatMap {
  element: HTMLElement;
  /** Offers these tools, and redraws what was chosen, with any calls that are new. */
  refresh(tools: string[]): Promise<void>;
  show(choice: SeriesChoice): Promise<void>;
  /** Shows the pair that a problem or finding opens on. If that map would be empty, the card is hidden. */
  follow(choice: SeriesChoice): Promise<void>;
  focus(): void;
}

/** Every call of one tool against every other, for one argument in one scope. */
export function heatMap(session: Session, showCall: (index: number) => void): HeatMap {
  const [tool, argument, scope] = [h("select"), h("select"), h("select")];
  const grid = heatGrid((rows, columns) => session.ask("pairs", rows, columns), showPair);
  const sentence = h("div", { role: "status" });
  const picture = h("div");
  const body = h("div", { class: "heat-body" }, grid.element, h("div", { class: "stack" }, sentence, picture));
  const tooFew = empty("A heat map needs two calls with this argument in one session.");
  let shown = "";

  async function show(choice: SeriesChoice, isWanted?: (menu: SeriesMenu) => boolean): Promise<void> {
    const menu = await session.ask("series", choice);
    if (isWanted) element.hidden = !isWanted(menu);
    setOptions(
      argument,
      menu.arguments.map((name) => [name, name]),
    );
    setOptions(
      scope,
      menu.scopes.map(({ id, calls }) => [id, `${shortScope(id)} (${counted(calls, "call")})`]),
    );
    [tool.value, argument.value, scope.value] = [menu.tool, menu.argument ?? "", menu.scopeId ?? ""];
    [body.hidden, tooFew.hidden] = [menu.length < 2, menu.length >= 2];

    const before = shown;
    shown = menu.length < 2 ? "" : JSON.stringify([menu.tool, menu.argument, menu.scopeId]);
    if (shown) grid.reset(menu.length, shown === before && !choice.pair ? undefined : menu.cell);
  }

  async function showPair(row: number, column: number): Promise<void> {
    const [b, a] = await session.ask("pair", row, column);
    if (!a || !b) return;
    const nameOf = ({ number }: CallBrief): string => `call ${figure(number)}`;
    const link = (call: CallBrief) => [
      button(nameOf(call), () => showCall(call.index), "link"),
      ` (${OUTCOMES[call.outcome]})`,
    ];
    const names = [nameOf(a), nameOf(b)] as const;
    const relation = relate(a.record, b.record);
    fill(sentence, h("p", {}, "Comparing ", link(a), " and ", link(b)), verdict(relation, names));
    fill(picture, relation.overlap && overlay(relation.overlap, names));
  }

  const showChosen = () => show({ tool: tool.value, argument: argument.value, scopeId: scope.value });
  tool.addEventListener("change", () => show({ tool: tool.value }));
  for (const select of [argument, scope]) select.addEventListener("change", showChosen);

  const element = card(
    "Heat map",
    h("div", { class: "fields" }, field("Tool", tool), field("Argument", argument), field("Session", scope)),
    body,
    tooFew,
  );
  return {
    element,
    show: (choice) => show(choice, () => true),
    follow: (choice) => show(choice, ({ isComparable }) => isComparable),
    refresh(tools) {
      setOptions(
        tool,
        tools.map((name) => [name, name]),
      );
      return showChosen();
    },
    focus() {
      element.scrollIntoView({ block: "nearest" });
      (body.hidden ? tool : grid.element).focus();
    },
  };
}
