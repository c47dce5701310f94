import type { Content, FunctionDeclaration } from "@google/genai";
import type { BaseMessageLike } from "@langchain/core/messages";
import { generateText, jsonSchema, type LanguageModel, type ToolSet, tool } from "ai";
import type { ResponseInput } from "openai/resources/responses/responses";
import { createToolIndex, type ToolIndex, type ToolList } from "toolsift";

declare const model: LanguageModel;
declare const toolSet: ToolSet;
declare const declarations: FunctionDeclaration[];
declare const conversation: BaseMessageLike[] | Content[] | ResponseInput;

const tools = {
  weather: tool({ inputSchema: jsonSchema<{ city: string }>({}), execute: ({ city }) => city }),
  clock: tool({ inputSchema: jsonSchema<{ zone: number }>({}), execute: ({ zone }) => zone }),
};
const index = await createToolIndex(tools, { countTokens: ({ description = "" }) => description.length });
await generateText({
  model,
  tools,
  prompt: "Will it rain?",
  prepareStep: async ({ messages }) => ({ activeTools: (await index.select(messages)).names }),
});
await index.select(conversation);

const empty = await createToolIndex([]);
await empty.update(declarations);

export const indexes: ToolIndex<FunctionDeclaration>[] = [
  await createToolIndex<FunctionDeclaration>([]),
  await createToolIndex([], { id: (declaration: FunctionDeclaration) => String(declaration.name) }),
  await createToolIndex(declarations),
  await createToolIndex({ tools: declarations, nextCursor: "2" }),
  await createToolIndex({ docs: declarations, code: declarations }),
  await createToolIndex([{ functionDeclarations: declarations }]),
];
export const fromSet: ToolIndex<ToolSet[string]> = await createToolIndex(toolSet);
export const generic = <Tool>(list: ToolList<Tool>): Promise<ToolIndex<Tool>> => createToolIndex(list);
