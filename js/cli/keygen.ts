import { generateKey } from "toolsift";
import { type Command, EXIT, parse, UsageError } from "./command.js";
import { print, warn } from "./terminal.js";

export const keygen: Command = {
  summary: "Make a master key for fingerprints",
  usage: "keygen",
  help: `Prints 32 random bytes as base64url, and nothing else on standard output. Keep the key with your
other secrets. Pass it to createFingerprinter as "key", or to the proxy as TOOLSIFT_KEY.`,

  async run(args) {
    if (parse(args, {}).positionals.length > 0) throw new UsageError("keygen takes no arguments");
    print(generateKey());
    if (process.stdout.isTTY)
      warn("Keep this secret: whoever has it can test guesses at the arguments in your traces.");
    return EXIT.ok;
  },
};
