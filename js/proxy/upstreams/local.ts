import type { ChildProcessWithoutNullStreams } from "node:child_process";
import { existsSync } from "node:fs";
import { basename } from "node:path";
import { isDeepStrictEqual, stripVTControlCharacters } from "node:util";
import { StdioServerTransport } from "@modelcontextprotocol/server/stdio";
import spawn from "cross-spawn";
import { waitAtMost } from "../../host/time.js";
import { mapLines } from "../lines.js";
import { redact } from "../settings/secrets.js";
import type { LocalTarget } from "../settings/types.js";
import type { Backlog, Channel } from "./channel.js";
import { messageIn } from "./output.js";
import { HAS_GROUPS, newTreeMark, superviseTree } from "./process-tree.js";

const MAX_KEPT_CHARACTERS = 1 << 16;
const MAX_QUOTED_CHARACTERS = 600;
/** An address at which to sign in can be long, and is of no use in part. */
const MAX_SHOWN_CHARACTERS = 4000;
/** The last output can arrive after the exit, and a grandchild can hold the pipes open for ever. */
const DRAIN_MS = 200;
/** The host's latest answers are kept, to recognize them if the server logs them to its output. */
const MAX_KEPT_ANSWERS = 8;

/** Starts a server's process. */
export function openLocal(target: LocalTarget, secrets: readonly string[], backlog: Backlog): Channel {
  const { command, args, env, cwd } = target;
  const mark = newTreeMark();
  const child = spawn(command, args, { env: { ...env, [mark]: "1" }, cwd, detached: HAS_GROUPS, windowsHide: true });
  const { stdin, stdout, stderr } = child as ChildProcessWithoutNullStreams;
  const endTree = superviseTree(child, mark);
  const answers: unknown[] = [];
  const isEcho = (message: unknown) => answers.some((answer) => isDeepStrictEqual(answer, message));
  const messages = mapLines(stdout, (line) => messageIn(line, isEcho), backlog);
  // The SDK's client transport cannot start a process group. Its server transport is the same framing, on any streams.
  const transport = new StdioServerTransport(messages, stdin, { maxBufferSize: Infinity });
  const send = transport.send.bind(transport);
  transport.send = (message) => {
    if (!("method" in message) && answers.push(message) > MAX_KEPT_ANSWERS) answers.shift();
    return send(message);
  };
  let output: string | undefined = "";
  // What was written before the last `newStderr` and is not shown yet, and what has been written since.
  let [waiting, fresh] = ["", ""];
  let ending: string | undefined;

  stdin.setMaxListeners(0).on("error", () => {});
  stderr.setEncoding("utf8").on("data", (text: string) => {
    if (output === undefined) return;
    output = (output + text).slice(-MAX_KEPT_CHARACTERS);
    fresh = (fresh + text).slice(-MAX_KEPT_CHARACTERS);
  });
  const closed = new Promise((resolve) => child.once("close", resolve));
  child.on("error", ({ code }: NodeJS.ErrnoException) => {
    ending = whyNotStarted(code, { ...target, command: redact(command, secrets) });
  });
  child.on("exit", (code, signal) => {
    ending ??= signal ? `it was ended by ${signal}` : `it exited with code ${code}`;
    waitAtMost(DRAIN_MS, closed).then(() => transport.close());
  });

  return {
    transport,
    discardStderr: () => (output = undefined),
    async explain() {
      await waitAtMost(DRAIN_MS, closed);
      return ending;
    },
    stderrTail: () => output && tailOf(output, secrets, MAX_QUOTED_CHARACTERS),
    newStderr() {
      // A line that is still being written may end in half a secret, which would not be redacted.
      const text = fresh ? waiting.slice(0, waiting.lastIndexOf("\n") + 1) : waiting;
      [waiting, fresh] = [(waiting.slice(text.length) + fresh).slice(-MAX_KEPT_CHARACTERS), ""];
      return tailOf(text, secrets, MAX_SHOWN_CHARACTERS);
    },
    async close() {
      await endTree();
      await transport.close();
      for (const pipe of [stdin, stdout, stderr]) pipe.destroy();
    },
  };
}

function whyNotStarted(code: string | undefined, { command, cwd }: LocalTarget): string {
  if (cwd !== undefined && !existsSync(cwd)) return 'the folder in its "cwd" does not exist';
  // A whole command line in "command" is a common slip, and its later words may be secret.
  const [program = "", ...rest] = command.split(/ (?=[^\\/]*$)| (?=-)/);
  if (code !== "ENOENT") return `the command "${program}" cannot be run (${code})`;
  if (rest.length > 0) return `the command "${program} …" was not found: put its arguments in "args"`;
  return `the command "${command}" was not found${basename(command) === command ? " on PATH: give its full path" : ""}`;
}

/** On one line, and without the stack frames that would crowd out the message above them. */
function tailOf(output: string, secrets: readonly string[], length: number): string {
  const lines = redact(stripVTControlCharacters(output), secrets)
    .split("\n")
    .filter((line) => !/^\s+at /.test(line));
  const text = lines.join(" ").replace(/\s+/g, " ").trim();
  return text.length > length ? `…${text.slice(-length)}` : text;
}
