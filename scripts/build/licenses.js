import { readdirSync, readFileSync, writeFileSync } from "node:fs";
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
    const files = readdirSync(join(workingDir, folder)).filter((file) => /^(licen[cs]e|notice)/i.test(file));
    if (files.length === 0) throw new Error(`${name} is bundled, and has no licence file`);
    return [`${name} ${version}, ${license}`, ...files.map(read)].join("\n\n");
  });
  writeFileSync(join(outdir, "third-party-licenses.txt"), notices.join("\n\n"));
}
