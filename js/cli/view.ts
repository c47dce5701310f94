import { spawn } from "node:child_process";
import { fileURLToPath } from "node:url";
import { messageOf } from "../shared/wording.js";
import { type Command, EXIT, Failure, parse, UsageError } from "./command.js";
import { print, warn } from "./terminal.js";
import { filesToView } from "./view-files.js";
import { serveViewer } from "./view-server.js";

export const view: Command = {
  summary: "Explore logs, traces, fingerprints and tool lists in a browser",
  usage: "view [files or folders] [--no-open] [--port <n>]",
  help: `Serves the viewer on 127.0.0.1 until it is stopped, and prints its address.
It opens the logs and trace exports that analyze reads, and shows them together. Two files or folders
are two runs: choose "Before and after" in the page to compare them.

Options:
  --no-open   Do not open a browser
  --port <n>  Listen on this port (default: any free one)

The DevTools panel is the unpacked extension in the package's dist/extension.`,

  async run(args) {
    const { values, positionals: paths } = parse(args, { "no-open": { type: "boolean" }, port: { type: "string" } });
    const port = values.port ?? "0";
    if (!/^\d+$/.test(port) || Number(port) > 65_535) throw new UsageError(`--port must be 0 to 65535, not "${port}"`);
    const origins = await filesToView(paths);

    const page = fileURLToPath(new URL("www", import.meta.url));
    const url = await serveViewer(page, origins, Number(port)).catch((error) => {
      const cause = error.code === "EADDRINUSE" ? `port ${port} is in use` : messageOf(error);
      throw new Failure(`cannot serve the viewer: ${cause}`);
    });
    print(url);
    warn("The viewer is running. Press Ctrl+C to stop it.");
    if (!values["no-open"]) openInBrowser(url);
    return EXIT.ok;
  },
};

function openInBrowser(url: string): void {
  const openers: Record<string, string[]> = { darwin: ["open"], win32: ["cmd", "/c", "start", ""] };
  const [program = "xdg-open", ...args] = openers[process.platform] ?? [];
  const explain = (): void => warn("No browser could be opened. Open the address yourself.");
  spawn(program, [...args, url], { stdio: "ignore", detached: true })
    .on("error", explain)
    .on("exit", (code) => code && explain())
    .unref();
}
