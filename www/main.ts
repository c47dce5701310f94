import { compareView } from "./compare/view.js";
import { toolsView } from "./tools/view.js";
import { hideTextButton } from "./traces/text.js";
import { tracesView } from "./traces/view.js";
import { fill, h } from "./ui/dom.js";
import { words } from "./ui/format.js";
import { themeButton } from "./ui/theme.js";

const views = { compare: compareView(), traces: tracesView(), tools: toolsView() };
const heading = h("h1", { class: "unseen" });
const hideText = hideTextButton();

type Name = keyof typeof views;

/** The secret path of the files that `toolsift view` was given. Each view's address keeps it, for a reload. */
let served: string | null = null;

const inUrl = (): URLSearchParams => new URLSearchParams(location.hash.slice(1));
const hashOf = (name: Name): string => (served === null ? `#${name}` : `#${name}&files=${encodeURIComponent(served)}`);

function nameInUrl(): Name {
  const named = (Object.keys(views) as Name[]).find((name) => inUrl().has(name));
  return named ?? (inUrl().has("files") ? "traces" : "compare");
}

function route(): void {
  const name = nameInUrl();
  served = inUrl().get("files") ?? served;
  for (const view of Object.values(views)) view.element.hidden = view !== views[name];
  for (const link of document.querySelectorAll<HTMLAnchorElement>("nav a")) {
    const target = link.hash.slice(1).split("&")[0] as Name;
    [link.hash, link.ariaCurrent] = [hashOf(target), target === name ? "page" : null];
  }
  hideText.hidden = name !== "traces";
  heading.textContent = words(name);
  document.title = `${words(name)} · toolsift`;
  views[name].open?.(inUrl());
}

/** Files may be dropped anywhere. A view that takes none hands them to Traces. */
function acceptDrops(): void {
  const { classList } = document.body;
  addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    classList.add("dropping");
  });
  addEventListener("dragleave", () => classList.remove("dropping"));
  addEventListener("drop", (event) => {
    classList.remove("dropping");
    const transfer = event.dataTransfer;
    if (!transfer?.files.length) return;
    event.preventDefault();
    if (!views[nameInUrl()].drop) location.hash = hashOf("traces");
    views[nameInUrl()].drop?.([...transfer.files], transfer);
  });
}

document.querySelector("header")?.append(hideText, themeButton());
fill(
  document.querySelector("main") as HTMLElement,
  heading,
  Object.values(views).map((view) => view.element),
);
addEventListener("hashchange", route);
route();
acceptDrops();
