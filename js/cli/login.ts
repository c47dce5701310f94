import { createInterface } from "node:readline";
import type { SignInPrompt } from "../proxy/index.js";
import { type Command, EXIT, parse, UsageError } from "./command.js";
import { print, safe, warn } from "./terminal.js";

const CONFIG = { config: { type: "string" } } as const;

export const login: Command = {
  summary: "Sign in to a remote server, for the proxy",
  usage: "login <server> --config <mcp.json> [options]",
  help: `Signs in with OAuth in your browser, and keeps the tokens in ~/.toolsift/tokens. A running proxy uses
them at once, and renews them. <server> is the name of an entry in <mcp.json>.

Options:
  --scope <scope>  Ask for this OAuth scope too. It may be repeated
  --no-browser     Print the sign-in address, and do not open a browser`,

  async run(args) {
    const { values, positionals } = parse(args, {
      ...CONFIG,
      scope: { type: "string", multiple: true },
      "no-browser": { type: "boolean" },
    });
    const [config, name] = serverOf(values.config, positionals);
    const proxy = await import("../proxy/index.js");
    const pasted = createInterface({ input: process.stdin, terminal: false });
    function showPrompt({ address, redirectUrl, openBrowser, accept }: SignInPrompt): void {
      warn(`Sign in at this address:\n\n  ${safe(address)}\n`);
      warn(`Waiting for the browser to come back to ${redirectUrl}`);
      warn("A browser on another machine will fail to load that page. Copy the page's address, and paste it here.");
      pasted.on("line", (line) => {
        if (line.trim() && !accept(line.trim()))
          warn("That is not the address at which this sign-in ended. Paste the whole address, with its query.");
      });
      if (!values["no-browser"])
        openBrowser().catch(() => warn("No browser could be opened: open the address yourself."));
    }
    const path = await proxy.login(config, name, { scopes: values.scope ?? [], showPrompt }).finally(() => {
      pasted.close();
      process.stdin.destroy();
    });
    print(safe(`Signed in to ${name}. Its tokens are in ${path}`));
    return EXIT.ok;
  },
};

export const logout: Command = {
  summary: "Forget the sign-in to a remote server",
  usage: "logout <server> --config <mcp.json>",
  help: `Deletes the server's tokens, so that no proxy sends them again. To revoke them too, remove toolsift
from the apps of your account with that server.`,

  async run(args) {
    const { values, positionals } = parse(args, CONFIG);
    const [config, name] = serverOf(values.config, positionals);
    const wasSignedIn = await (await import("../proxy/index.js")).logout(config, name);
    print(safe(wasSignedIn ? `Signed out of ${name}.` : `You were not signed in to ${name}.`));
    return EXIT.ok;
  },
};

function serverOf(config: string | undefined, [name, ...others]: string[]): [config: string, name: string] {
  if (name === undefined || others.length > 0) throw new UsageError("name one server");
  if (!config) throw new UsageError("name the server's settings file after --config");
  return [config, name];
}
