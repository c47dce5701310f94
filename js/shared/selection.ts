// The words in which a selection is shown.

import type { ToolCompanion } from "toolsift";
import { readHeading } from "../host/tools.js";

const REASONS: Record<ToolCompanion["reason"], string> = {
  required: "is required by",
  supplies: "gives an id to",
  mentioned: "is named in the description of",
  precedes: "comes before",
  related: "goes with",
  learned: "is often used with",
};

/** Why a tool was brought along, as words to follow its name: "comes before browser_click". */
export function whyBrought({ reason, broughtBy }: ToolCompanion): string {
  return `${REASONS[reason]} ${broughtBy}`;
}

/** The description of a tool in any provider's shape. */
export function descriptionOf(tool: object): string | undefined {
  const { description } = readHeading(tool);
  return typeof description === "string" ? description : undefined;
}
