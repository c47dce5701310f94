import type Anthropic from "@anthropic-ai/sdk";
import type OpenAI from "openai";
import type { ToolIndex } from "toolsift";

declare const index: ToolIndex;
declare const toolUse: Anthropic.ToolUseBlock;
declare const call: OpenAI.Responses.ResponseToolSearchCall;

const { anthropic, openai } = index.searchTool();
export const tools: Anthropic.MessageCreateParams["tools"] = anthropic.tools;
export const result: Anthropic.ToolResultBlockParam = await anthropic.answer(toolUse);
export const definition: OpenAI.Responses.Tool = openai.definition;
export const output: OpenAI.Responses.ResponseInputItem = await openai.answer(call);
