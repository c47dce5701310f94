/** For `index.searchTool()`, a server's search mode and the frameworks' adapters alike. */
export const SEARCH_DEFAULTS = { name: "search_tools", limit: 5 };
