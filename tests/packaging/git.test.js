import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import * as toolsift from "toolsift";
import jobs from "./consumer/jobs.js";
import { newProject, root, run, runtimes } from "./install.js";

const skip = process.env.CI !== "true" && "it compiles the last commit from nothing: set CI=true to run it";

test("a git URL builds, installs and runs every job", { skip }, async () => {
  const project = newProject();
  run(project, "npm", "install", "--no-audit", "--no-fund", `git+${pathToFileURL(root)}`);
  assert.deepEqual(await runtimes.inProcess("node", join(project, "jobs.js")), await jobs(toolsift));
});
