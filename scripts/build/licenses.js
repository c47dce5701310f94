import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/**
 * Writes the licence of each npm package in a bundle beside it.
 * @param {import("esbuild").Metafile} metafile
 * @param {string} workingDir What the metafile's paths are relative to.
 * @param {string} outdir
 */
export function writeLicenses({ inputs }, workingDir, outdir) {
  const folders = Object.keys(inputs).flatMap((path) => path.match(/^.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? []);
  const notices = [...new Set(folders)].map((folder) => {
    const read = (/** @type {string} */ name) => readFileSync(join(workingDir, folder, name), "utf8");
    const { name, version, license } = JSON.parse(read("package.json"));
    return `${name} ${version}, ${license}\n\n${read("LICENSE")}`;
  });
  writeFileSync(join(outdir, "third-party-licenses.txt"), notices.join("\n\n"));
}
