// Finds the hosts that the proxy's servers came from, and reads their rules. Nothing here writes.

import { existsSync, readdirSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { FileFault } from "../../shared/files.js";
import { describeFault, type Entry, entriesIn, readSetting } from "../settings/file.js";
import { runsCommand, servesFile, wordsOf } from "../settings/own-entry.js";
import { Setting } from "../settings/setting.js";
import { EntryFault } from "../settings/types.js";
import { rulesOfProxyEntry } from "./entry.js";
import { claudeCode } from "./hosts/claude-code.js";
import { codex } from "./hosts/codex.js";
import { gemini } from "./hosts/gemini.js";
import { openCode } from "./hosts/opencode.js";
import { claudeDesktop, copilot, cursor, vsCode } from "./hosts/others.js";
import { zed } from "./hosts/zed.js";
import type { HostKind, HostRules } from "./types.js";

const HOSTS = [claudeCode, claudeDesktop, codex, copilot, cursor, gemini, openCode, vsCode, zed];
/** The name that the manual gives to the proxy's entry. */
const USUAL_NAME = "toolsift";

/** A settings file, with its real path and its servers' names. */
export interface Served {
  root: Setting;
  file: string;
  names: string[];
}

export interface FoundHost extends HostRules {
  /** The names under which it runs the proxy. There are none if no entry has the proxy's one command. */
  proxies: string[];
}

export interface FoundRules {
  hosts: FoundHost[];
  /** Whether the proxy runs one command, whose tools keep their names. */
  keepsNames: boolean;
  /** The proxy's settings file, unless a host reads that file too. */
  copy?: string | undefined;
  /** Why the rules are not known. */
  fault?: EntryFault;
  /** The files and folders that they depend on, whether or not those exist. */
  paths: string[];
}

export async function findRules(source: Served | { command: string[] }, workspace: string): Promise<FoundRules> {
  const reader = new Reader();
  const keepsNames = "command" in source;
  const copy = keepsNames ? new Setting("", undefined) : source.root;
  const isProxy = ([, entry]: Entry) =>
    keepsNames ? runsCommand(entry, source.command) : servesFile(entry, source.file, workspace);
  const owners = keepsNames ? [] : HOSTS.filter((host) => host.owns(copy));

  async function entriesOf(host: HostKind, copyFolder: string | undefined): Promise<Entry[]> {
    return (await reader.read(host.entryFiles({ workspace, copyFolder }))).flatMap((file) =>
      entriesIn(file, workspace),
    );
  }

  async function readHost(host: HostKind, isOwner: boolean): Promise<FoundHost> {
    const copyFolder = isOwner && !keepsNames ? dirname(copy.file) : undefined;
    const entries = await entriesOf(host, copyFolder);
    const proxies = proxyNamesIn(entries, isProxy, keepsNames);
    const [{ read, readFolder }, served] = [reader, keepsNames ? [] : source.names];
    const { tools, servers } = await host.readRules({
      workspace,
      copyFolder,
      copy,
      served,
      entries,
      proxies,
      read,
      readFolder,
    });
    const own = entries.flatMap(([name, entry]) => (proxies.includes(name) ? rulesOfProxyEntry(name, entry) : []));
    // By starting `proxy -- command`, the host has already allowed that server.
    return { proxies, tools: [...tools, ...own], servers: keepsNames ? [] : servers };
  }

  try {
    const runners: HostKind[] = [];
    for (const host of HOSTS.filter((host) => !owners.includes(host))) {
      // A host that cannot read its own entries does not run the proxy.
      if ((await entriesOf(host, undefined).catch(() => [])).some(isProxy)) runners.push(host);
    }
    // With no clue to the host: Claude Code can read a file from any folder, and any host can run `proxy -- command`.
    if (owners.length + runners.length === 0) owners.push(...(keepsNames ? HOSTS : [claudeCode]));
    const hosts = await Promise.all([...owners, ...runners].map((host) => readHost(host, owners.includes(host))));
    const { paths } = reader;
    return { hosts, keepsNames, copy: paths.includes(copy.file) ? undefined : copy.file, paths };
  } catch (error) {
    if (!(error instanceof EntryFault)) throw error;
    const fault = new EntryFault(`the host's rules cannot be read: ${error.message}`);
    return { hosts: [], keepsNames, fault, paths: reader.paths };
  }
}

function proxyNamesIn(entries: Entry[], isProxy: (entry: Entry) => boolean, keepsNames: boolean): string[] {
  const namesOf = (test: (entry: Entry) => boolean) => [...new Set(entries.filter(test).map(([name]) => name))];
  const names = namesOf(isProxy);
  if (names.length > 0 || keepsNames) return names;
  // A script or a shell may start it. If nothing does, the user has yet to add the entry.
  const wrappers = namesOf(([, entry]) => !wordsOf(entry).includes("proxy") && /toolsift/.test(wordsOf(entry).join()));
  return wrappers.length > 0 ? wrappers : [USUAL_NAME];
}

/** Reads each file once. One that is absent has no rules, and one that cannot be read is a fault. */
class Reader {
  readonly #files = new Map<string, Promise<Setting[]>>();
  readonly #folders: string[] = [];

  get paths(): string[] {
    return [...this.#files.keys(), ...this.#folders];
  }

  readonly read = async (paths: string[]): Promise<Setting[]> => {
    const reads = [...new Set(paths)].map((path) => {
      const file = this.#files.get(path) ?? readIfPresent(path);
      this.#files.set(path, file);
      return file;
    });
    return (await Promise.all(reads)).flat();
  };

  readonly readFolder = (path: string, extension: string): Promise<Setting[]> => {
    this.#folders.push(path);
    let names: string[];
    try {
      names = existsSync(path) ? readdirSync(path).sort() : [];
    } catch (error) {
      throw new EntryFault(`${path}: it cannot be listed (${(error as NodeJS.ErrnoException).code})`);
    }
    return this.read(names.filter((name) => name.endsWith(extension)).map((name) => join(path, name)));
  };
}

async function readIfPresent(path: string): Promise<Setting[]> {
  try {
    return isAbsent(path) ? [] : [await readSetting(path)];
  } catch (error) {
    throw error instanceof FileFault ? new EntryFault(describeFault(path, error)) : error;
  }
}

/** A file in a folder without permission may exist, so it does not count as absent. */
function isAbsent(path: string): boolean {
  try {
    return statSync(path, { throwIfNoEntry: false }) === undefined;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "ENOTDIR";
  }
}
