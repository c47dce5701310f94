import { type AnalyzeOptions, analyze } from "toolsift";
import { blaming } from "./command.js";
import { nameOf, readObject } from "./input.js";

/** The loop rules' options, from `--options` and `--ignore-argument`. */
export async function readOptions(path: string | undefined, ignored: string[] | undefined): Promise<AnalyzeOptions> {
  const options: AnalyzeOptions = path === undefined ? {} : await readObject(path);
  // A misspelt option should not wait for a gigabyte to be read.
  await blaming(nameOf(path ?? ""), () => analyze([], options));
  return ignored ? { ...options, ignoreArguments: [...(options.ignoreArguments ?? []), ...ignored] } : options;
}
