import * as toolsift from "toolsift";
import run from "./jobs.js";

globalThis.result = run(toolsift);
