import { likeness, type Relation } from "../../js/shared/records.js";
import { messageOf } from "../../js/shared/wording.js";

export function score(value: number): string {
  return value.toFixed(2);
}

/** A pair in one cell. Only a true repeat gets "=". Other values get "≠" where no score tells how they differ. */
export function pairScore(relation: Relation): string | undefined {
  if (relation.equal) return "=";
  const share = likeness(relation);
  if (share === undefined) return undefined;
  return relation.equal === false && (!relation.overlap || score(share) === score(1)) ? "≠" : score(share);
}

/** How strongly to shade that cell. A gap sets true repeats apart from all else. */
export function pairShade(relation: Relation): number {
  return relation.equal ? 1 : 0.65 * (likeness(relation) ?? 0);
}

/** "retry_loop" as "Retry loop". */
export function words(identifier: string): string {
  return identifier.replaceAll("_", " ").replace(/^./, (first) => first.toUpperCase());
}

/** Why something failed, with a full stop. */
export function reasonOf(error: unknown): string {
  return messageOf(error).replace(/[^.]$/, "$&.");
}
