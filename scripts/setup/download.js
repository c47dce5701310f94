import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { mkdirSync } from "node:fs";

/** A slower download would take longer than compiling the program. */
const TIMEOUT_MS = 90_000;

/**
 * Takes one file out of a .tar.gz on the web. Nothing is unpacked unless the archive has this checksum.
 * @param {string} url
 * @param {string} sha256
 * @param {string} file Its path in the archive, one folder deep.
 * @param {string} folder Where to put it.
 */
export async function download(url, sha256, file, folder) {
  const response = await fetch(url, { signal: AbortSignal.timeout(TIMEOUT_MS) });
  const input = Buffer.from(await response.arrayBuffer());
  if (!response.ok) throw new Error(`${url} answered ${response.status}`);
  if (createHash("sha256").update(input).digest("hex") !== sha256) throw new Error(`${url} has the wrong checksum`);
  mkdirSync(folder, { recursive: true });
  execFileSync("tar", ["-xzf", "-", "--strip-components=1", file], { cwd: folder, input, stdio: "pipe" });
}
