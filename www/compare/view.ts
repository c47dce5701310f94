import { h } from "../ui/dom.js";
import { choice } from "../ui/parts.js";
import type { View } from "../ui/view.js";
import { pastedPanel } from "./pasted.js";
import { typedPanel } from "./typed.js";

export function compareView(): View {
  const pasted = pastedPanel();
  const typed = typedPanel();
  const mode = choice("What to compare", { pasted: "Paste fingerprints", typed: "Type two values" }, () => {
    pasted.element.hidden = mode.get() !== "pasted";
    typed.element.hidden = mode.get() !== "typed";
  });
  mode.set("pasted");

  const lead = h("p", { class: "lead" }, "A fingerprint shows how alike two arguments were, without showing either.");
  return {
    element: h(
      "div",
      { class: "view narrow" },
      h("div", { class: "row spread" }, mode.element, lead),
      pasted.element,
      typed.element,
    ),
    open(parameters) {
      pasted.open(parameters);
      if (parameters.has("a") || parameters.has("b")) mode.set("pasted");
    },
  };
}
