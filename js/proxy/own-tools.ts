// The names of the tools that the proxy adds to those of its servers.

import { SEARCH_DEFAULTS } from "../host/search-defaults.js";

export const STATUS_TOOL = "toolsift_status";
export const CALL_TOOLS: readonly string[] = ["call_tool", "call_read_only_tool"];
export const OWN_TOOLS: readonly string[] = [STATUS_TOOL, SEARCH_DEFAULTS.name, ...CALL_TOOLS];
