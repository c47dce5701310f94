import { installPackages } from "../setup/packages.js";
import { progress } from "../setup/run.js";
import { contentHash, unlessDone } from "../setup/stamp.js";
import { buildWasm } from "./wasm.js";

/**
 * Brings dist up to date, and installs what that takes.
 * @param {import("./wasm.js").Level} level
 */
export async function buildPackage(level) {
  await Promise.all([buildWasm(level), installPackages(".")]);
  await unlessDone("dist/.stamp", [contentHash(["js", "www", "scripts/build", "package.json"])], async () => {
    progress("Bundling the package");
    // Imported late: they need esbuild, which may have been installed a moment ago.
    const [{ bundle }, { buildViewer }] = await Promise.all([import("./bundle.js"), import("./viewer.js")]);
    await bundle();
    await buildViewer();
  });
}
