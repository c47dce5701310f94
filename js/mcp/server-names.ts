import { OTHER } from "../calls/types.js";
import { Lru } from "../host/lru.js";
import type { Address, Connection, Endpoint, Incoming } from "./relay/types.js";

const MAX_NAME_CHARACTERS = 128;
/** The most pairs of a principal and a server name that are remembered. A forgotten pair is numbered afresh. */
const MAX_GROUPS = 4096;
/**
 * The most servers of one name that get a number. Each number slows calls and adds a name to traces, so the rest share
 * the last.
 */
const MAX_NAMESAKES = 256;

/** A server with no address is known by its connection, for as long as that is open. */
interface Identity {
  address: Address | undefined;
  state: Connection["state"];
}

/**
 * Names servers by their own names. One principal's later servers of a name get a number, as in `files (2)`: their
 * addresses may hold secrets, and even a hash of one would confirm a guess.
 */
class ServerNames {
  readonly #groups = new Lru<string, Identity[]>(MAX_GROUPS);

  of({ caller, origin }: Incoming, { endpoint, state }: Connection & { endpoint: Endpoint }): string {
    const name = safeName(endpoint.serverName());
    const key = `${name}\0${caller.principal ?? ""}`;
    let namesakes = this.#groups.get(key);
    if (!namesakes) {
      namesakes = [];
      this.#groups.set(key, namesakes);
    }
    const position = positionAmong(namesakes, { address: endpoint.serverAddress(origin), state });
    return position === 0 ? name : `${name} (${position + 1})`;
  }
}

const namesByOwner = new WeakMap<object, ServerNames>();

/** Servers whose calls can meet, in a guard or under a fingerprinter, are numbered together. */
export function serverNamesOf(owners: object[]): ServerNames {
  const names = owners.map((owner) => namesByOwner.get(owner)).find(Boolean) ?? new ServerNames();
  for (const owner of owners) namesByOwner.set(owner, names);
  return names;
}

/** A server chooses its own name, so that name is bounded. Bridges put a URL there, which may hold a secret. */
export function safeName(name: unknown): string {
  const isSafe = typeof name === "string" && name !== "" && !name.includes("://");
  return isSafe ? name.slice(0, MAX_NAME_CHARACTERS) : OTHER;
}

function positionAmong(namesakes: Identity[], identity: Identity): number {
  const { address, state } = identity;
  const isAtPlace = (other: Identity): boolean => other.address?.place === address?.place;
  const isSame = (other: Identity): boolean =>
    isAtPlace(other) && (address ? other.address?.login === address.login : other.state === state);
  // Two logins at once are two accounts. One after the other is a renewed token.
  const isVacated = (other: Identity): boolean => isAtPlace(other) && !other.state.isOpen;
  let position = namesakes.findIndex(isSame);
  if (position < 0) position = namesakes.findIndex(isVacated);
  if (position < 0) position = Math.min(namesakes.length, MAX_NAMESAKES - 1);
  namesakes[position] = identity;
  return position;
}
