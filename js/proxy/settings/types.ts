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
  headersHelper?: HeadersHelper | undefined;
  /** Not set if the entry turns OAuth off. */
  signIn?: SignInSettings | undefined;
}

/** A command line for a shell, which prints more headers as JSON. */
export interface HeadersHelper {
  /** The entry's key that holds the command. */
  key: string;
  command: string;
  env: NodeJS.ProcessEnv;
  cwd: string | undefined;
}

/** What an entry says about OAuth. Whatever it leaves out is discovered or registered. */
export interface SignInSettings {
  /** The `toolsift login` command line for this server. */
  command: string;
  clientId: string | undefined;
  clientSecret: string | undefined;
  /** The only scopes that may be asked for. */
  scope: string | undefined;
  /** On loopback. If it has no port, any free one is taken. */
  redirectUrl: string;
  resource: string | undefined;
  metadataUrl: string | undefined;
  authorizationUrl: string | undefined;
  tokenUrl: string | undefined;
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
  /** The variables that it does not inherit, because only other entries name them. */
  withheld?: string[];
  startTimeoutMs?: number | undefined;
}

/** A settings file, or one server's command line. */
export type Source = { config: string } | { command: string; args: string[] };

/** What is wrong with an entry or a rule, as a clause that quotes no value. The servers concerned are not started. */
export class EntryFault extends Error {}

/** The fault of a server that only its host can run. */
export function needsHost(reason: string): EntryFault {
  return new EntryFault(`${reason}: leave this server in the host's file`);
}
