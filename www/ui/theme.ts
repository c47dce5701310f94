import { h } from "./dom.js";
import { button, icon } from "./parts.js";

const systemIsDark = matchMedia("(prefers-color-scheme: dark)");

/** A button that overrules the system's theme until the page is closed. */
export function themeButton(): HTMLElement {
  const { dataset } = document.documentElement;
  // DevTools has a theme of its own.
  const devtoolsTheme = globalThis.chrome?.devtools?.panels.themeName;
  if (devtoolsTheme) dataset.theme = devtoolsTheme === "dark" ? "dark" : "light";

  const toggle = (): void => {
    const isDark = dataset.theme ? dataset.theme === "dark" : systemIsDark.matches;
    dataset.theme = isDark ? "light" : "dark";
    tellCanvases();
  };
  systemIsDark.addEventListener("change", tellCanvases);
  return button([icon("theme"), h("span", { class: "unseen" }, "Switch between light and dark")], toggle, "quiet");
}

/** No style sheet repaints a canvas, so each is sent a `themechange` event. */
function tellCanvases(): void {
  for (const canvas of document.querySelectorAll("canvas")) canvas.dispatchEvent(new Event("themechange"));
}
