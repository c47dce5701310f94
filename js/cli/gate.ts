// How `--fail-on` ends when it has found nothing. It must not pass on input that it could not check.

import { EXIT } from "./command.js";
import { warn } from "./terminal.js";

/** `obstacle` says, as a clause, why nothing could be checked. */
export function failUnchecked(obstacle: string): number {
  warn(`toolsift: ${obstacle}, so --fail-on has nothing to judge`);
  return EXIT.trouble;
}

export function passIfWhole(mayPass: boolean): number {
  if (mayPass) return EXIT.ok;
  warn("toolsift: --fail-on cannot pass, since part of the input was unreadable. To accept that, add --allow-partial");
  return EXIT.trouble;
}
