import { type Call, decodeFingerprint, readTraces } from "toolsift";
import { readRecord } from "../records.js";
import { counted } from "../wording.js";
import { type Pasted, type Scan, scan } from "./scan.js";
import { partsOf } from "./text.js";

interface Parsed {
  values: Pasted[];
  problems: string[];
}

const PLACES = [
  ["scopeId", "scope"],
  ["tool", "tool"],
] as const;

const NAMES_SHOWN = 3;
/** An `fp` has a bit for each of at most 40 trigrams, while a hash or an id has about 64. */
const MAX_FP_BITS = 40;

/** Finds the fingerprints and records in text copied from a trace UI, a log or a terminal. */
export function parsePasted(text: string): Parsed {
  const { calls, skipped } = readTraces(text);
  // A skipped part may be a bare fingerprint or a cut span, which only a scan can read.
  const values = skipped.count === 0 ? calls.flatMap(valuesOf) : [];
  if (values.length > 0) return { values, problems: [] };
  const scans = partsOf(text).map(scan);
  const found = placed(scans);
  return { values: found.values, problems: [...found.problems, ...doubtsOf(scans, found.values)] };
}

function valuesOf({ tool, attributes }: Call): Pasted[] {
  return Object.entries(attributes).flatMap(([name, record]) => {
    const [, prefix, argument] = /^(.*?)\.arg\.(.+)$/s.exec(name) ?? [];
    if (argument === undefined) return [];
    const scopeId = attributes[`${prefix}.arg_scope_id`];
    return { ...readRecord(record), argument, tool, scopeId: typeof scopeId === "string" ? scopeId : undefined };
  });
}

/** A span names its tool and scope before or after its arguments, so a value gets one only where it has no rival. */
function placed(scans: Scan[]): Parsed {
  const values = scans.flatMap((part) => part.values);
  const problems: string[] = [];
  for (const [place, noun] of PLACES) {
    const inText = new Set(scans.flatMap(({ named }) => [...named[place]]));
    for (const { named, values: inPart } of scans) {
      const [only, rival] = named[place].size > 0 ? named[place] : inText;
      if (rival === undefined) for (const value of inPart) value[place] = only;
    }
    if (inText.size > 1 && values.some((value) => value[place] === undefined)) {
      problems.push(
        `The text names ${inText.size} ${noun}s, and it is not clear which value belongs to which. ` +
          `A score across ${noun}s means nothing: paste values of one ${noun}, or whole spans as JSON.`,
      );
    }
  }
  return { values, problems };
}

/** What was left out of the text, and what was taken on trust. */
function doubtsOf(scans: Scan[], values: Pasted[]): string[] {
  const passedOver = scans.flatMap((part) => part.passedOver);
  const names = [...new Set(passedOver)];
  const broken = scans.flatMap((part) => part.broken).slice(0, NAMES_SHOWN);
  const dense = scans.flatMap((part) => part.bare).find((hex) => decodeFingerprint(hex).length > MAX_FP_BITS);
  // The words that were not understood may be the names of different arguments.
  const isUnplaced = scans.some((part) => part.hasOtherWords && part.values.some((it) => it.argument === undefined));
  return [
    ...broken.map((hex) => `${hex.slice(0, 8)}… has ${hex.length} hex digits, and a fingerprint has 32.`),
    passedOver.length > 0 &&
      `Passed over ${counted(passedOver.length, "run")} of 32 digits that may be ids or hashes: ` +
        `${names.slice(0, NAMES_SHOWN).join(", ")}${names.length > NAMES_SHOWN ? " and more" : ""}. ` +
        "To compare such digits, paste them alone.",
    dense !== undefined &&
      `${dense.slice(0, 8)}… has more bits set than an fp can. Unless it is a wide fpx, it is an eq or an id, ` +
        "and its score means nothing.",
    isUnplaced &&
      values.length > 1 &&
      "It is not clear which argument each value belongs to. A score across arguments or tools means nothing.",
  ].filter((doubt) => doubt !== false);
}
