import { type Comparison, compareFingerprints } from "toolsift";

/** What a trace keeps of one argument. With no member, it says only that there was one. */
export interface ArgumentRecord {
  eq?: string;
  fp?: string;
  fpx?: string;
  count?: number;
  /** As JSON text. */
  value?: string;
}

/** What two records of one scope, tool and argument say about each other. */
export interface Relation {
  /** Whether the values are equal, where the records can tell. */
  equal?: boolean;
  /** Present where both have a fingerprint of one kind. */
  overlap?: Overlap;
}

/** Two fingerprints, and their scores. */
export interface Overlap extends Comparison {
  a: string;
  b: string;
}

function overlapOf(a: string, b: string): Overlap {
  return { a, b, ...compareFingerprints(a, b) };
}

export function relate(a: ArgumentRecord, b: ArgumentRecord): Relation {
  const [left, right] = a.fp && b.fp ? [a.fp, b.fp] : [a.fpx, b.fpx];
  return { equal: areEqual(a, b), overlap: left && right ? overlapOf(left, right) : undefined };
}

function areEqual(a: ArgumentRecord, b: ArgumentRecord): boolean | undefined {
  if (a.eq && b.eq) return a.eq === b.eq;
  if (a.value && b.value) return a.value === b.value;
  // An argument records a given value either in the clear or hashed, so these two values differ.
  const isClear = ({ value, eq, fp, fpx }: ArgumentRecord) => value && !(eq ?? fp ?? fpx);
  return (isClear(a) && b.eq) || (isClear(b) && a.eq) ? false : undefined;
}

/** Swapping two letters changes this many trigrams. */
const BITS_OF_A_TYPO = 4;

/** What a verdict of `different` shows, as a clause. In a short value, one typo can change nearly every bit. */
export function meaningOfDifferent({ onlyA, onlyB }: Comparison): string {
  return Math.max(onlyA, onlyB) <= BITS_OF_A_TYPO
    ? "the values are too short to tell a small edit from a replacement"
    : "the values have little in common";
}

/** One number from 0 to 1 for a pair, or none where the records cannot tell. */
export function likeness({ equal, overlap }: Relation): number | undefined {
  if (equal) return 1;
  return overlap?.estimate ?? (equal === false ? 0 : undefined);
}

/** Reads a record from an attribute's value, in either spelling. Whatever is malformed is left out. */
export function readRecord(attribute: unknown): ArgumentRecord {
  try {
    const { eq, digest, fp, similarity, fpx, count, value } =
      typeof attribute === "string" ? JSON.parse(attribute) : attribute;
    return {
      eq: hash(eq ?? digest),
      fp: hash(fp ?? similarity),
      fpx: hash(fpx),
      count: typeof count === "number" ? count : undefined,
      value: JSON.stringify(value),
    };
  } catch {
    return {};
  }
}

/** The text in lower case, if it is 32 hex digits. */
export function hash(text: unknown): string | undefined {
  return typeof text === "string" && /^[\da-f]{32}$/i.test(text) ? text.toLowerCase() : undefined;
}
