#!/usr/bin/env node
import { readFileSync } from "node:fs";
import { messageOf } from "../shared/wording.js";
import { analyze } from "./analyze.js";
import { type Command, EXIT, Failure, UsageError } from "./command.js";
import { compare } from "./compare.js";
import { diff } from "./diff.js";
import { evalCommand } from "./eval.js";
import { keygen } from "./keygen.js";
import { login, logout } from "./login.js";
import { plan } from "./plan.js";
import { proxy } from "./proxy.js";
import { rank } from "./rank.js";
import { print, safe, warn } from "./terminal.js";
import { tools } from "./tools.js";
import { view } from "./view.js";

const COMMANDS = new Map<string, Command>([
  ["analyze", analyze],
  ["diff", diff],
  ["rank", rank],
  ["eval", evalCommand],
  ["plan", plan],
  ["compare", compare],
  ["keygen", keygen],
  ["view", view],
  ["proxy", proxy],
  ["tools", tools],
  ["login", login],
  ["logout", logout],
]);

const HELP = `Pick the MCP tools that suit a task, and find the loops and errors that waste your agents' calls.

Usage: toolsift <command> [options]

Commands:
${Array.from(COMMANDS, ([name, { summary }]) => `  ${name.padEnd(9)}${summary}`).join("\n")}

Options:
  -h, --help     Show this help. After a command, show that command's options
  -v, --version  Show the version

To start, run "toolsift analyze --show <folder>" on your agent's logs, such as ~/.claude/projects.

Exit codes: 0 for success, 1 if the check of --fail-on or --min fails, 2 for a bad command line or input.`;

function asksForHelp(args: string[]): boolean {
  const options = args.includes("--") ? args.slice(0, args.indexOf("--")) : args;
  return options.includes("--help") || options.includes("-h");
}

function answer(text: string): number {
  print(text);
  return EXIT.ok;
}

async function main([name, ...args]: string[]): Promise<number> {
  if (name === undefined) {
    warn(HELP);
    return EXIT.trouble;
  }
  if (name === "help" && args[0] !== undefined) return main([args[0], "--help"]);
  if (name === "help" || asksForHelp([name])) return answer(HELP);
  if (name === "--version" || name === "-v") {
    return answer(JSON.parse(readFileSync(new URL("../package.json", import.meta.url), "utf8")).version);
  }

  const command = COMMANDS.get(name);
  if (!command) throw new Failure(`there is no command "${name}". Choose from ${[...COMMANDS.keys()].join(", ")}.`);
  const usage = `Usage: toolsift ${command.usage}`;
  if (asksForHelp(args)) return answer(`${command.summary}.\n\n${usage}\n\n${command.help}`);
  try {
    return await command.run(args);
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    warn(`toolsift: ${safe(error.message)}\n${usage}\nRun "toolsift ${name} --help" for more.`);
    return EXIT.trouble;
  }
}

function fail(error: unknown): void {
  // The library's own errors name their cause. Any other is a bug, and its stack belongs in the report.
  const isBug = error instanceof Error && !(error instanceof Failure) && !error.message.startsWith("toolsift: ");
  const lines = isBug ? error.stack?.split("\n") : undefined;
  warn(`toolsift: ${(lines ?? [messageOf(error)]).map(safe).join("\n")}`);
  process.exitCode = EXIT.trouble;
}

// A reader that has seen enough, like `head`, is no failure, and must not hide the exit code of --fail-on.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE" && !process.exitCode) fail(new Failure(`cannot write the output: ${error.message}`));
});
process.stderr.on("error", () => {});

main(process.argv.slice(2)).then((code) => {
  process.exitCode ||= code;
}, fail);
