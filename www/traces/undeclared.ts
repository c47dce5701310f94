import { counted } from "../../js/shared/wording.js";
import { type Child, h } from "../ui/dom.js";
import { notice } from "../ui/parts.js";
import type { Run } from "../worker/text.js";
import { QUOTED } from "./text.js";

/**
 * Says that a call has arguments which its tool does not declare. A span only counts them. A raw log has their names,
 * among those of the arguments with no record: a null has none either, nor has an argument in the mode `omit`.
 */
export function undeclaredNotice(count: number, unrecorded: [name: string, text: Run[]][]): Child {
  if (!(count > 0)) return null;
  const isGiven = (runs: Run[]): boolean => runs.some(({ text, mark }) => mark !== "removed" && text !== "null");
  const names = unrecorded.filter(([, runs]) => isGiven(runs)).map(([name]) => name);
  const named = [names.length === count ? ": " : ", among these: ", h("span", { class: "code" }, names.join(", "))];
  return notice(
    "warning",
    `This call has ${counted(count, "argument")} that the tool does not declare`,
    names.length > 0 && h("span", { class: QUOTED }, named),
    ".",
  );
}
