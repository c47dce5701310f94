import type { Tool } from "../../mcp/wire/tools.js";
import type { Entry } from "../settings/file.js";
import type { Setting } from "../settings/setting.js";
import type { ServerSettings } from "../settings/types.js";

/** A rule as the host needs it for a tool's new name. */
export interface RenamedRule {
  file: string;
  /** Where in the file it goes, unless the text says. */
  key?: string;
  text: string;
}

/** One rule of a host about tools, whatever its syntax. */
export interface ToolRule {
  /**
   * Of the `deny`, `ask` and `allow` rules that match a tool, one decides. The other two all apply: with `check`, the
   * host may stop a call for what is in it, as a hook does, and with `watch` it only hears of the call.
   */
  effect: "deny" | "ask" | "allow" | "check" | "watch";
  /** The highest decides, and among equals the strictest. Default 0. */
  priority?: number;
  setting: Setting;
  /** As it is written, if the setting holds several. */
  text?: string;
  /** The one server that it is about, if there is one. */
  server?: string | undefined;
  /** For an allow list, which denies every other tool: the names in it. */
  allowed?: string[];
  /** Set if it holds only for a tool's old name, or only for its new one. */
  side?: "old" | "new";
  /** Equal in two rules that check or watch in the same way. */
  action?: string;
  matches(server: string, tool: Tool): boolean;
  /** `proxy` is the name of the proxy's entry, and `tool` the name that the proxy gives. */
  rename?(proxy: string, tool: string): RenamedRule;
}

/** A rule by which the host does not start a server. */
export interface ServerRule {
  setting: Setting;
  refuses(server: ServerSettings): boolean;
}

export interface HostRules {
  tools: ToolRule[];
  servers: ServerRule[];
}

/** The folders from which a host's files are found. */
export interface Folders {
  /** The folder in which the host runs. */
  workspace: string;
  /** The folder of the proxy's settings file, if that file is a copy of this host's. */
  copyFolder: string | undefined;
}

export interface RuleContext extends Folders {
  /** The proxy's settings file. It is not set if the proxy runs one command. */
  copy: Setting;
  /** The servers in that file. */
  served: string[];
  /** The entries in the host's own files. */
  entries: Entry[];
  /** The names under which the host runs the proxy. */
  proxies: string[];
  /** Reads the files, and skips any that does not exist. */
  read(paths: string[]): Promise<Setting[]>;
  readFolder(path: string, extension: string): Promise<Setting[]>;
}

/** An application that runs MCP servers, as far as its rules go. */
export interface HostKind {
  /** Whether the proxy's settings file is this host's, or a copy of it. */
  owns(copy: Setting): boolean;
  /** The files that hold its servers' entries. */
  entryFiles(folders: Folders): string[];
  readRules(context: RuleContext): Promise<HostRules>;
}
