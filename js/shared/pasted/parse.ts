import { type Call, readTraces } from "toolsift";
import { readRecord } from "../records.js";
import { type Pasted, type Scan, scan } from "./scan.js";

interface Parsed {
  values: Pasted[];
  problems: string[];
}

const PLACES = [
  ["scopeId", "scope"],
  ["tool", "tool"],
] as const;

/** Finds the fingerprints and records in text copied from a trace UI, a log or a terminal. */
export function parsePasted(text: string): Parsed {
  const { calls, skipped } = readTraces(text);
  // A skipped part may be a bare fingerprint or a cut span, which only a scan can read.
  const values = skipped.count === 0 ? calls.flatMap(valuesOf) : [];
  return values.length > 0 ? { values, problems: [] } : placed(partsOf(text).map(scan));
}

function valuesOf({ tool, attributes }: Call): Pasted[] {
  return Object.entries(attributes).flatMap(([name, record]) => {
    const [, prefix, argument] = /^(.*?)\.arg\.(.+)$/s.exec(name) ?? [];
    if (argument === undefined) return [];
    const scopeId = attributes[`${prefix}.arg_scope_id`];
    return { ...readRecord(record), argument, tool, scopeId: typeof scopeId === "string" ? scopeId : undefined };
  });
}

/** Each object of a run of JSON objects, such as the attributes of several spans. Other text has no clear seams. */
function partsOf(text: string): string[] {
  try {
    const parts: unknown[] = JSON.parse(`[${text.replace(/\}\s*\{/g, "},{")}]`).flat();
    return parts.every((part) => typeof part === "object") ? parts.map((part) => JSON.stringify(part)) : [text];
  } catch {
    return [text];
  }
}

/** A span names its tool and scope before or after its arguments, so a value gets one only where it has no rival. */
function placed(scans: Scan[]): Parsed {
  const values = scans.flatMap((part) => part.values);
  const problems = scans.flatMap((part) => part.problems);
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
