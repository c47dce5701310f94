export interface LocalTarget {
  transport: "stdio";
  command: string;
  args: string[];
  /** The process's whole environment. */
  env: NodeJS.ProcessEnv;
  cwd: string | undefined;
}

export interface RemoteTarget {
  /** Streamable HTTP falls back on HTTP+SSE, since some hosts' files do not say which a URL is. */
  transport: "http" | "sse";
  url: URL;
  headers: Record<string, string>;
}

/** An entry that cannot be started as it stands. */
export interface FaultyTarget {
  transport?: undefined;
  fault: string;
}

/** One server of a settings file or of the command line. */
export interface ServerSettings {
  name: string;
  target: LocalTarget | RemoteTarget | FaultyTarget;
  /** Text that no message may repeat. */
  secrets: string[];
  /** The entry's own lists, by the server's names for its tools. */
  enabledTools?: string[] | undefined;
  disabledTools?: string[] | undefined;
  startTimeoutMs?: number | undefined;
}

export interface Settings {
  /** The file's real path. With one command there is none, and tools keep their names. */
  file: string | undefined;
  servers: ServerSettings[];
  /** Entries that are left alone on purpose. */
  skipped: { name: string; reason: string }[];
}

/** What is wrong with one entry, as a clause that quotes no value. It costs only that server. */
export class EntryFault extends Error {}
