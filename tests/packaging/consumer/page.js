import run from "./jobs.js";
import * as toolsift from "./node_modules/toolsift/dist/index.js";

globalThis.result = run(toolsift);
