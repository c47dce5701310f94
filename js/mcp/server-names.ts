import { OTHER } from "../calls/types.js";
import { Lru } from "../host/lru.js";
import type { Connection, Incoming } from "./relay/types.js";

const MAX_NAME_CHARACTERS = 128;
/** Pairs of a principal and a name. */
const MAX_GROUPS = 4096;
const MAX_NAMESAKES = 256;

/** A server's address or, where it has none, its connection for as long as that is open. */
type Identity = string | Connection["state"];

/**
 * Names servers by their own names. One principal's later servers of a name get a number, as in `files (2)`: their
 * addresses may hold secrets, and even a hash of one would confirm a guess.
 */
export class ServerNames {
  readonly #groups = new Lru<string, Identity[]>(MAX_GROUPS);

  of({ caller, origin }: Incoming, { endpoint, state }: Connection): string {
    const name = safeName(endpoint.serverName());
    const key = `${name}\0${caller.principal ?? ""}`;
    let namesakes = this.#groups.get(key);
    if (!namesakes) {
      namesakes = [];
      this.#groups.set(key, namesakes);
    }
    const place = placeAmong(namesakes, endpoint.serverAddress(origin) ?? state);
    return place === 0 ? name : `${name} (${place + 1})`;
  }
}

/** On a client, the name is a stranger's text. Bridges put a URL there. */
function safeName(name: unknown): string {
  const isSafe = typeof name === "string" && name !== "" && !name.includes("://");
  return isSafe ? name.slice(0, MAX_NAME_CHARACTERS) : OTHER;
}

function placeAmong(namesakes: Identity[], identity: Identity): number {
  const known = namesakes.indexOf(identity);
  if (known >= 0) return known;
  const vacated = namesakes.findIndex((other) => typeof other !== "string" && !other.isOpen);
  const place = vacated >= 0 ? vacated : Math.min(namesakes.length, MAX_NAMESAKES - 1);
  namesakes[place] = identity;
  return place;
}
