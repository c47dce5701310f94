import { parsePasted } from "../../js/shared/pasted/parse.js";
import type { ArgumentRecord } from "../../js/shared/records.js";

const SIDES = ["a", "b"];

/** An address that gives the same verdict, which takes each record's `eq` and kind of fingerprint too. */
export function linkTo(a: ArgumentRecord, b: ArgumentRecord): string {
  const textOf = ({ eq, fp, fpx }: ArgumentRecord): string => (fp && !eq ? fp : JSON.stringify({ eq, fp, fpx }));
  return `#${new URLSearchParams({ a: textOf(a), b: textOf(b) })}`;
}

/** The pair in an address, if it has one, as text to paste. */
export function readLink(parameters: URLSearchParams): { text: string; faults: string[] } | undefined {
  const given = SIDES.filter((side) => parameters.has(side));
  if (given.length === 0) return undefined;
  const isSound = (side: string): boolean => parsePasted(parameters.get(side) ?? "").values.length > 0;
  return {
    text: given
      .filter(isSound)
      .map((side) => parameters.get(side))
      .join("\n"),
    faults: given
      .filter((side) => !isSound(side))
      .map((side) => `The link's “${side}” is not a fingerprint, which has 32 hex digits.`),
  };
}
