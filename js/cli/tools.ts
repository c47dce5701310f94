import { createToolIndex } from "toolsift";
import type { ServerState, Survey, SurveyedRuling, SurveyedServer } from "../proxy/index.js";
import { counted, figure, sentence } from "../shared/wording.js";
import { type Command, EXIT, Failure, parse } from "./command.js";
import { type Column, paragraph, table } from "./layout.js";
import { SHARED_HELP, SHARED_OPTIONS, sharedOptionsOf, sourceOf, splitAtCommand } from "./proxy-options.js";
import { bold, dim, green, print, printJson, red, safe } from "./terminal.js";

/** The five matches on a page of search, and the companion that they bring on average. */
const FOUND_TOOLS = 6;

const STATE_COLUMNS: Column<ServerState>[] = [
  { title: "server", text: ({ name }) => name },
  {
    title: "state",
    text: ({ state }) => state,
    style: ({ state }) => ({ ready: green, skipped: dim })[state as "ready"] ?? red,
  },
];

interface Costed extends SurveyedServer {
  tokens: number;
  costs: { name: string; tokens: number }[];
}

export const tools: Command = {
  summary: "Start the servers of a settings file, and show their tools and what they cost",
  usage: "tools [options] (<mcp.json> | -- <command> [args])",
  help: `Shows what "toolsift proxy" would serve: each server's state and tools, the tools that the host's
permission rules affect, and the rules to add for the tools' new names. Tokens are estimated from the
length of each definition. On the host's own file, it shows each server behind the proxy, and the proxy's
warnings. The exit code is 2 if no server starts, or if one behind the proxy does not.

Options:
  --json               Print JSON, which rank, eval, plan and the viewer read
${SHARED_HELP}
  --wait <seconds>     Give up on a server after this long (default: 60)`,

  async run(args) {
    const [own, command] = splitAtCommand(args);
    const { values, positionals } = parse(own, { ...SHARED_OPTIONS, json: { type: "boolean" } });
    const source = sourceOf([...(values.config ?? []), ...positionals], command);
    const options = sharedOptionsOf(values);
    const { survey } = await import("../proxy/index.js");
    // The table shows each server's state. JSON mostly goes to a file, so with --json failures are reported as well.
    const found = await survey(source, values.json ? options : { ...options, say() {} });
    if (!found) throw new Failure("interrupted");
    const summary = await summarize(found);
    if (values.json) await printJson(asJson(summary));
    else print(asLines(summary).join("\n"));
    const behind = found.servers.flatMap((server) => server.behind?.servers ?? []);
    const isAnyMissing = behind.some(({ state }) => state === "down" || state === "starting");
    return found.servers.some(({ state }) => state === "ready") && !isAnyMissing ? EXIT.ok : EXIT.trouble;
  },
};

type Summary = Awaited<ReturnType<typeof summarize>>;

async function summarize({ servers: surveyed, rulings, searchTools, proxyEntry }: Survey) {
  const all = surveyed.flatMap((server) => server.tools.map(({ tool }) => tool));
  const tokensOf = await counterOf(all);
  const servers: Costed[] = [];
  for (const server of surveyed) {
    const costs = await Promise.all(
      server.tools.map(async ({ tool: { name } }) => ({ name, tokens: await tokensOf([name]) })),
    );
    servers.push({ ...server, costs, tokens: costs.reduce((sum, { tokens }) => sum + tokens, 0) });
  }
  const tokens = servers.reduce((sum, server) => sum + server.tokens, 0);
  const tokensWithSearch = await (await counterOf(searchTools))(["*"]);
  return { servers, all, rulings, clashes: clashesIn(surveyed), tokens, tokensWithSearch, proxyEntry };
}

/** The library's estimate, for some of these tools. */
async function counterOf(tools: readonly object[]): Promise<(only: string[]) => Promise<number>> {
  const index = await createToolIndex(tools, { onError() {} });
  return async (only) => (await index.select("", { only })).catalogTokens;
}

/** The names that several servers have. */
function clashesIn(servers: readonly SurveyedServer[]): { name: string; servers: string[] }[] {
  const owners = new Map<string, string[]>();
  for (const server of servers) {
    for (const { ownName } of server.tools) owners.set(ownName, [...(owners.get(ownName) ?? []), server.name]);
  }
  return Array.from(owners, ([name, servers]) => ({ name, servers })).filter(({ servers }) => servers.length > 1);
}

function asJson({ servers, all, rulings, clashes, tokens, tokensWithSearch }: Summary): object {
  const rows = servers.map(({ name, state, reason, withheld, behind, tokens, costs }) => ({
    name,
    state,
    reason,
    withheld,
    behind,
    tokens,
    tools: costs,
  }));
  const rules = rulings.map(({ tool, outcome, reason, renamed }) => ({ tool, outcome, reason, renamed }));
  return { servers: rows, rules, clashes, tokens, tokensWithSearch, tools: all };
}

function asLines(summary: Summary): string[] {
  const { servers, clashes, rulings, proxyEntry } = summary;
  const overview = table<Costed>(servers, [
    ...STATE_COLUMNS,
    { title: "tools", text: ({ costs }) => figure(costs.length), right: true },
    { title: "tokens", text: ({ tokens }) => figure(tokens), right: true },
  ]);
  const clashing = table(clashes, [
    { title: "shared name", text: ({ name }) => name },
    { title: "in", text: ({ servers }) => servers.join(", ") },
  ]);
  const sections = [
    ...servers.filter(({ costs }) => costs.length > 0).map(toolLines),
    clashes.length > 0 ? [...clashing, dim("  These do not clash: the proxy puts the server's name before each.")] : [],
    overview,
    servers.flatMap(reasonLines),
    ...servers.flatMap(behindSections),
    withheldLines(servers),
    ...decisionSections(rulings),
    ...renamedSections(rulings),
    proxyEntry ? proxyLines(proxyEntry) : savingLines(summary),
  ];
  return sections.flatMap((lines) => (lines.length > 0 ? ["", ...lines] : [])).slice(1);
}

function toolLines({ name, costs }: Costed): string[] {
  const rows = table(costs, [
    { title: "tokens", text: ({ tokens }) => figure(tokens), right: true },
    { title: "tool", text: ({ name }) => name },
  ]);
  return [bold(safe(name)), ...rows];
}

/** A command is for pasting, so it gets a line of its own, which is not wrapped. */
function reasonLines({ name, reason }: ServerState): string[] {
  if (!reason) return [];
  const text = `${name}: ${sentence(reason)}`;
  const [, advice, command = "", rest] = /^(.*? run) `(.*?toolsift login .*?)`\.(?: (.*))?$/s.exec(text) ?? [];
  if (!advice) return paragraph(text, "  ");
  return [...paragraph(`${advice}:`, "  "), `    ${safe(command)}`, ...(rest ? paragraph(rest, "  ") : [])];
}

function behindSections({ name, behind }: Costed): string[][] {
  if (!behind) return [];
  const { servers, warnings } = behind;
  const titled = (title: string, lines: string[]) => [bold(safe(title)), ...lines];
  return [
    servers.length > 0 ? titled(`Behind ${name}`, table(servers, STATE_COLUMNS)) : [],
    servers.flatMap(reasonLines),
    warnings.length > 0
      ? titled(
          `Warnings of ${name}`,
          warnings.flatMap((warning) => paragraph(warning, "  ")),
        )
      : [],
  ];
}

/** A server that lacks a variable such as AWS_PROFILE may start even so, and work on its default. */
function withheldLines(servers: readonly Costed[]): string[] {
  const names = [...new Set(servers.flatMap(({ withheld = [] }) => withheld))];
  if (names.length === 0) return [];
  const which = `the servers whose entries name ${names.length > 1 ? "them" : "it"}`;
  return paragraph(`To keep secrets apart, the proxy passes ${names.join(", ")} only to ${which}.`).map(dim);
}

function grouped(pairs: [heading: string, member: string][]): [heading: string, members: string[]][] {
  const groups = new Map<string, Set<string>>();
  for (const [heading, member] of pairs) groups.set(heading, (groups.get(heading) ?? new Set()).add(member));
  return Array.from(groups, ([heading, members]) => [heading, [...members]]);
}

function decisionSections(rulings: readonly SurveyedRuling[]): string[][] {
  const pairs = rulings.flatMap(({ tool, outcome, awaitsRule, reason }): [string, string][] => {
    const leftOut = awaitsRule ? "Left out until you add the rules below" : "Left out";
    return reason ? [[`${outcome === "direct" ? "Always listed, even with --search" : leftOut}: ${reason}`, tool]] : [];
  });
  return grouped(pairs).map(([heading, tools]) => [bold(safe(heading)), ...paragraph(tools.join(", "), "  ")]);
}

/** These are for pasting, so no line is wrapped. */
function renamedSections(rulings: readonly SurveyedRuling[]): string[][] {
  const pairs = rulings
    .flatMap(({ renamed }) => renamed)
    .map(({ file, key, text }): [string, string] => [
      `For the new names, add to ${key ? `${key} in ` : ""}${file}:`,
      text,
    ]);
  return grouped(pairs).map(([heading, texts]) => {
    const lines = texts.join(/^["{]/.test(texts[0] ?? "") ? ",\n" : "\n").split("\n");
    return [bold(safe(heading)), ...lines.map((line) => `  ${safe(line)}`.trimEnd())];
  });
}

function proxyLines(name: string): string[] {
  return paragraph(
    `The entry "${name}" starts the proxy, so this is the host's own file. To see what the host's rules ` +
      "decide for each tool, run this command on the file after that entry's --config.",
  );
}

function savingLines({ all, tokens, tokensWithSearch }: Summary): string[] {
  if (all.length === 0) return [];
  const perSearch = Math.round((tokens / all.length) * Math.min(FOUND_TOOLS, all.length));
  const saving = Math.round(100 * (1 - tokensWithSearch / tokens));
  const verdict =
    tokensWithSearch + perSearch < tokens ? `--search would save ${saving}%` : "--search would save nothing";
  const cost = `its tools take ${figure(tokensWithSearch)} tokens, and each search adds about ${figure(perSearch)}`;
  return paragraph(
    `${counted(all.length, "tool")}: about ${figure(tokens)} tokens in every request. ${verdict}: ${cost}.`,
  );
}
