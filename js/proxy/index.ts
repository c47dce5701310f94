// Bundled apart with its libraries, and loaded only by the commands that need it.

export { embedderOf } from "./embedder.js";
export { login, logout, type SignInPrompt } from "./oauth/login.js";
export type { ServerState } from "./report.js";
export { serve } from "./serve.js";
export type { Source } from "./settings/types.js";
export { withHome } from "./settings/variables.js";
export { type Survey, type SurveyedRuling, type SurveyedServer, survey } from "./survey.js";
export type { Embedding, ProxyOptions } from "./types.js";
