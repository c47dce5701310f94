import { spawn } from "node:child_process";
import { access, constants, stat } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import { messageOf } from "../shared/wording.js";
import { type Command, EXIT, Failure, parse, UsageError } from "./command.js";
import { print, warn } from "./terminal.js";
import { serveViewer } from "./view-server.js";

export const view: Command = {
  summary: "Explore fingerprints, traces and tool lists in a browser",
  usage: "view [files] [--no-open] [--port <n>]",
  help: `Serves the viewer on 127.0.0.1 until it is stopped, and prints its address.
The files are trace exports or HAR files, gzipped or not.

Options:
  --no-open   Do not open a browser
  --port <n>  Listen on this port (default: any free one)

The DevTools panel is the unpacked extension in the package's dist/extension.`,

  async run(args) {
    const { values, positionals: files } = parse(args, { "no-open": { type: "boolean" }, port: { type: "string" } });
    const port = values.port ?? "0";
    if (!/^\d+$/.test(port) || Number(port) > 65_535) throw new UsageError(`--port must be 0 to 65535, not "${port}"`);
    for (const file of files) await checkReadable(file);

    const page = fileURLToPath(new URL("www", import.meta.url));
    const url = await serveViewer(page, files, Number(port)).catch((error) => {
      const cause = error.code === "EADDRINUSE" ? `port ${port} is in use` : messageOf(error);
      throw new Failure(`cannot serve the viewer: ${cause}`);
    });
    print(url);
    warn("The viewer is running. Press Ctrl+C to stop it.");
    if (!values["no-open"]) openInBrowser(url);
    return EXIT.ok;
  },
};

/** The page reads a file again on each reload, which a pipe does not allow. */
async function checkReadable(path: string): Promise<void> {
  if (path === "-") throw new UsageError("view cannot read standard input; save it to a file first");
  const stats = await access(path, constants.R_OK).then(
    () => stat(path),
    (error) => {
      throw new Failure(`${path}: ${error.code === "EACCES" ? "permission denied" : "no such file"}`);
    },
  );
  if (stats.isDirectory()) throw new Failure(`${path}: this is a directory; name the files in it`);
  if (!stats.isFile()) throw new Failure(`${path}: this is not a regular file; save it to one first`);
}

function openInBrowser(url: string): void {
  const openers: Record<string, string[]> = { darwin: ["open"], win32: ["cmd", "/c", "start", ""] };
  const [program = "xdg-open", ...args] = openers[process.platform] ?? [];
  const explain = (): void => warn("No browser could be opened. Open the address yourself.");
  spawn(program, [...args, url], { stdio: "ignore", detached: true })
    .on("error", explain)
    .on("exit", (code) => code && explain())
    .unref();
}
