import { parsePasted } from "../../js/shared/pasted/parse.js";
import type { ArgumentRecord } from "../../js/shared/records.js";

const textOf = ({ eq, fp, fpx }: ArgumentRecord): string => (fp && !eq ? fp : JSON.stringify({ eq, fp, fpx }));

/** An address that gives the same verdict. It holds only hashes, and no name or value. */
export function linkTo(a: ArgumentRecord, b: ArgumentRecord): string {
  return `#${new URLSearchParams({ a: textOf(a), b: textOf(b) })}`;
}

/** The pair in an address, if it has one, as text to paste. */
export function readLink(parameters: URLSearchParams): { text: string; faults: string[] } | undefined {
  const link = { text: "", faults: [] as string[] };
  const sides = ["a", "b"].filter((side) => parameters.has(side));
  for (const side of sides) {
    const given = parameters.get(side) ?? "";
    if (parsePasted(given).values.length > 0) link.text += `${given}\n`;
    else link.faults.push(`The link's “${side}” is not a fingerprint, which has 32 hex digits.`);
  }
  return sides.length > 0 ? link : undefined;
}
