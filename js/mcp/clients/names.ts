// Names for the tools of several servers: `server__tool`, in the characters and length that every provider takes.
//
// A name that had to be changed ends in a hash of the original. So it depends on no other tool, and goes on meaning
// the same tool while others come and go.

const MAX_NAME_LENGTH = 64;
const MAX_PREFIX_LENGTH = 24;

/** A distinct prefix for each server. None has `__` in it or ends in `_`, so a name splits in one way only. */
export function prefixesOf(servers: readonly string[]): Map<string, string> {
  const taken = new Set(servers.filter((server) => asPrefix(server) === server));
  const prefixOf = (server: string): string => {
    const safe = asPrefix(server);
    if (safe === server) return server;
    const isShared = servers.some((other) => other !== server && asPrefix(other) === safe);
    const prefix = isShared ? withHash(safe, server, MAX_PREFIX_LENGTH, taken) : safe;
    taken.add(prefix);
    return prefix;
  };
  return new Map(servers.map((server) => [server, prefixOf(server)]));
}

/** One server's tools by their new names. Of two with one name, the first is kept. */
export function withPrefix<Tool extends { name: string }>(
  prefix: string,
  tools: readonly Tool[],
  maxLength = MAX_NAME_LENGTH,
): Map<string, Tool> {
  const wholeOf = (tool: Tool): string => `${prefix}__${tool.name}`;
  const isSafe = (name: string): boolean => name.length <= maxLength && /^[\w-]+$/.test(name);
  const taken = new Set(tools.map(wholeOf).filter(isSafe));
  const [named, seen] = [new Map<string, Tool>(), new Set<string>()];
  for (const tool of tools) {
    if (seen.has(tool.name)) continue;
    seen.add(tool.name);
    const whole = wholeOf(tool);
    const name = isSafe(whole) ? whole : withHash(`${prefix}__${safeCharacters(tool.name)}`, whole, maxLength, taken);
    taken.add(name);
    named.set(name, tool);
  }
  return named;
}

/** It starts with a letter, which Gemini wants of a name. */
function asPrefix(server: string): string {
  const words = safeCharacters(server).replace(/_+/g, "_").replace(/^_/, "");
  return (/^[a-z]/i.test(words) ? words : `server_${words}`).slice(0, MAX_PREFIX_LENGTH).replace(/_$/, "");
}

function safeCharacters(text: string): string {
  return text
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .replace(/[^\w-]+/g, "_");
}

function withHash(safe: string, original: string, maxLength: number, taken: ReadonlySet<string>): string {
  for (let attempt = 0; ; attempt++) {
    const suffix = `-${fnv1a(`${attempt}${original}`).toString(36)}`;
    const name = safe.slice(0, maxLength - suffix.length) + suffix;
    if (!taken.has(name)) return name;
  }
}

/** Web Crypto's hashes are asynchronous. A weak hash will do, because `withHash` tries again after a collision. */
function fnv1a(text: string): number {
  let hash = 0x811c9dc5;
  for (let position = 0; position < text.length; position++)
    hash = Math.imul(hash ^ text.charCodeAt(position), 0x01000193);
  return hash >>> 0;
}
