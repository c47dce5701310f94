// How `--fail-on` ends when it has found nothing. A gate must not pass on what it could not see.

import { EXIT } from "./command.js";
import { warn } from "./terminal.js";

/** `blindness` says, as a clause, why nothing could show. */
export function refuseBlind(blindness: string): number {
  warn(`toolsift: ${blindness}, so --fail-on has nothing to judge`);
  return EXIT.trouble;
}

export function passIfWhole(mayPass: boolean): number {
  if (mayPass) return EXIT.ok;
  warn("toolsift: --fail-on cannot pass, since part of the input was unreadable. To accept that, add --allow-partial");
  return EXIT.trouble;
}
