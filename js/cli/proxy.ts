import type { Embedding } from "../proxy/index.js";
import { type Command, EXIT, parse, UsageError } from "./command.js";
import { readHints } from "./hints.js";
import {
  millisecondsOf,
  patternsOf,
  SHARED_HELP,
  SHARED_OPTIONS,
  sharedOptionsOf,
  sourceOf,
  splitAtCommand,
} from "./proxy-options.js";
import { warn } from "./terminal.js";

const OPTIONS = {
  ...SHARED_OPTIONS,
  search: { type: "boolean" },
  hints: { type: "string" },
  block: { type: "boolean" },
  exempt: { type: "string", multiple: true },
  log: { type: "string" },
  lazy: { type: "boolean" },
  idle: { type: "string" },
  "embed-url": { type: "string" },
  "embed-model": { type: "string" },
} as const;

export const proxy: Command = {
  summary: "Serve other MCP servers as one, with search, a loop guard and a log",
  usage: "proxy [options] (--config <mcp.json> | -- <command> [args])",
  help: `Put this command in the settings of your host, such as Claude Code or Cursor, which runs it as a stdio
server. <mcp.json> is a copy of the host's settings file, with your servers in it. Their tools are renamed
server__tool. With a command after --, the proxy serves that one server, and its tools keep their names.
Run "toolsift tools <mcp.json>" first, to check that the servers start.

Options:
  --search             List a search tool and call tools in place of every tool
  --hints <hints.json> Find tools by example requests too: {"tool": ["a request that needs it"]}
  --block              Refuse a call that keeps failing (default: only warn the model)
  --exempt <pattern>   Never warn about or block these tools, such as one that polls
  --log <calls.jsonl>  Append each call, with its arguments hashed, for analyze, view and diff
${SHARED_HELP}
  --wait <seconds>     Wait this long for the servers before the first list of tools
  --lazy               Start a server at its first call, if its tools are in the cache
  --idle <seconds>     Stop a server that has had no call for this long. Its next call restarts it
  --embed-url <url>    Search by meaning too, with an OpenAI-compatible endpoint
  --embed-model <name> The model to ask that endpoint for

Environment:
  TOOLSIFT_KEY          The key that hashes the log (default: a random one at each start)
  TOOLSIFT_EMBED_KEY    The API key for --embed-url
  OTEL_EXPORTER_OTLP_*  Where to send a span for each call, over HTTP`,

  async run(args) {
    const [own, command] = splitAtCommand(args);
    const { values, positionals } = parse(own, OPTIONS);
    if (positionals.length > 0) throw new UsageError("put a settings file after --config, or a command after --");
    const source = sourceOf(values.config ?? [], command);
    const { search, block, log, lazy } = values;
    const embedding = embeddingOf(values["embed-url"], values["embed-model"]);
    if (!search && (values.pin || values.hints || embedding))
      throw new UsageError("--pin, --hints and --embed-url need --search");
    if (values.hints === "-") throw new UsageError("--hints needs a file, because the host uses standard input");
    const options = { ...sharedOptionsOf(values), search, block, exempt: patternsOf(values.exempt), log, embedding };
    const idleMs = millisecondsOf("--idle", values.idle);
    if (idleMs === 0) throw new UsageError("--idle must be more than 0: leave it out to keep servers running");
    await keepHeapSmall();
    const { serve, withHome } = await import("../proxy/index.js");
    const hints = await readHints(values.hints && withHome(values.hints));
    if (process.stdin.isTTY) warn('toolsift: waiting for an MCP host. To try your servers, run "toolsift tools".');
    await serve(source, { ...options, hints, lazy, idleMs });
    // A request or a timer of some library may still be open, and the host is waiting for the exit.
    return process.exit(EXIT.ok);
  },
};

/** A proxy idles for days beside each open host. V8's defaults would cost it some 60 MB, to collect garbage less often. */
async function keepHeapSmall(): Promise<void> {
  const { setFlagsFromString } = await import("node:v8");
  setFlagsFromString("--semi-space-growth-factor=1 --heap-growing-percent=30");
}

export function embeddingOf(address: string | undefined, model: string | undefined): Embedding | undefined {
  if (address === undefined && model === undefined) return undefined;
  if (!address || !model) throw new UsageError("--embed-url and --embed-model go together: give both");
  if (!/^https?:\/\//.test(address) || !URL.canParse(address)) {
    throw new UsageError("--embed-url must be an http or https address, such as http://localhost:11434/v1");
  }
  return { url: new URL(address), model, key: process.env.TOOLSIFT_EMBED_KEY };
}
