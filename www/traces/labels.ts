import type { FindingKind, Severity } from "toolsift";
import { type Child, h } from "../ui/dom.js";
import { words } from "../ui/format.js";
import { icon } from "../ui/parts.js";
import type { Outcome } from "../worker/trace.js";

export const OUTCOMES: Record<Outcome, string> = {
  ok: "succeeded",
  failed: "failed",
  cancelled: "cancelled",
  unanswered: "no reply seen",
};

export function kindName(kind: FindingKind): string {
  return words(kind).replace("Near duplicate", "Near-duplicate");
}

export function outcomeMark(outcome: Outcome): Child {
  return [icon(outcome), h("span", { class: "unseen" }, `${OUTCOMES[outcome]}, `)];
}

export function findingTag({ kind, severity }: { kind: FindingKind; severity: Severity }): HTMLElement {
  return h(
    "span",
    { class: `tag ${severity}` },
    icon(severity),
    h("span", { class: "unseen" }, `${severity}: `),
    kindName(kind),
  );
}

/** The library's messages put names in backticks. */
export function withCode(message: string): Child {
  return message.split("`").map((part, position) => (position % 2 ? h("code", {}, part) : part));
}
