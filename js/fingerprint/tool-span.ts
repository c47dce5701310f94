import { sharedCore } from "../core/instance.js";
import { sendEach } from "../core/send.js";
import type { ToolOfSpan } from "../host/tool-span.js";
import { argumentBudget } from "./budgets.js";

let telling: string[] | undefined;

export const toolOfSpan: ToolOfSpan = (name, attributes) => {
  telling ??= sharedCore().toolSpanAttributes();
  const span = [name, ...telling.map((attribute) => attributes[attribute])];
  return sendEach(span, argumentBudget(), (bytes) => sharedCore().toolOfSpan(bytes));
};
