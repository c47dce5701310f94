import { inNamedOrder } from "../shared/log-names.js";
import { filesUnder, identityOf, isFolder, mayBeLog } from "./folders.js";
import type { NumberedFile } from "./read-ahead.js";

/** The files that one path on the command line stands for. */
export interface Listing {
  path: string;
  isFolder: boolean;
  /** The files that may be logs, except any that an earlier path or link led to. */
  files: NumberedFile[];
  /** The files that are not logs. */
  others: string[];
  /** How many were left out of `files` because an earlier path or link led to them. */
  repeats: number;
  /** Why folders within it could not be listed. */
  faults: string[];
}

/** What the paths stand for, in the order to read them. */
export function list(paths: string[]): Listing[] {
  const seen = new Set<string>();
  return Array.from(new Set(inNamedOrder(paths)), (path) => {
    const listing: Listing = { path, isFolder: isFolder(path), files: [], others: [], repeats: 0, faults: [] };
    for (const file of listing.isFolder ? filesUnder(path, ({ message }) => listing.faults.push(message)) : [path]) {
      const number = seen.size;
      if (listing.isFolder && !mayBeLog(file)) listing.others.push(file);
      else if (seen.add(identityOf(file)).size > number) listing.files.push({ path: file, number });
      else listing.repeats++;
    }
    return listing;
  });
}
