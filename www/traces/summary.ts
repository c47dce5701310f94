import type { ToolSummary } from "toolsift";
import { byteSize, counted, figure } from "../../js/shared/wording.js";
import { type Child, h } from "../ui/dom.js";
import { bar, button, table } from "../ui/parts.js";
import { oneTabStop } from "../ui/tab-stop.js";

const TOOLS_LISTED = 500;

/** How each tool fared. Choosing one filters the timeline. */
export function toolSummary(tools: ToolSummary[], knowsWaste: boolean, onChoose: (tool: string) => void): Child {
  const hasSizes = tools.some(({ resultBytes }) => resultBytes);
  const row = ({ tool, calls, failures, wasted, corrected, resultBytes }: ToolSummary): Child[] => [
    button(tool, () => onChoose(tool), "link code"),
    figure(calls),
    h("span", { class: "share failed" }, figure(failures), bar(failures / calls)),
    knowsWaste ? figure(wasted) : h("span", { class: "hint" }, "unknown"),
    ...(hasSizes ? [h("span", { class: "size" }, byteSize(resultBytes))] : []),
    corrected
      .slice(0, 3)
      .map(({ argument, corrections, resolved }) =>
        h(
          "div",
          {},
          h("span", { class: "code" }, argument),
          h("span", { class: "hint" }, ` ${corrections}×, ${resolved}\u00a0resolved`),
        ),
      ),
  ];
  return [
    oneTabStop(
      table(
        "Calls by tool",
        ["Tool", "Calls", "Failed", "Wasted", ...(hasSizes ? ["Results"] : []), "Most corrected"],
        tools.slice(0, TOOLS_LISTED).map(row),
        "summary",
      ),
    ),
    h(
      "p",
      { class: "hint" },
      tools.length > TOOLS_LISTED &&
        `Not listed: ${counted(tools.length - TOOLS_LISTED, "more tool")}, with as few wasted calls or fewer. `,
      "Wasted: calls in a loop, after its first round.",
      hasSizes && " Results: the size of all the tool’s results together.",
    ),
  ];
}
