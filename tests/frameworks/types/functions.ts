import { wrapTool } from "toolsift/agent";
import type { InstrumentOptions } from "toolsift/mcp";

const add = wrapTool("add", (a: number, b?: number) => a + (b ?? 1), {
  isFailure: (sum) => sum < 0,
  input: (a, b) => ({ a, b }),
});
export const sum: number = add(1);
// @ts-expect-error: the parameters keep their types.
add("1");

const first = wrapTool("first", async <Item>(items: Item[]) => items[0]);
export const item: Promise<string | undefined> = first(["a"]);

export const lines: AsyncGenerator<string> = wrapTool("lines", async function* (_input: { path: string }) {
  yield "a";
})({ path: "a" });

declare const shared: Pick<InstrumentOptions, "fingerprinter" | "guard" | "onCall" | "tracer">;
wrapTool("who", (_input: object, caller: { user: string }) => caller, {
  ...shared,
  principal: (_input, { user }) => user,
});
