export type Integrity = "trusted" | "untrusted";

export interface Label {
  integrity: Integrity;
  /** The private sources, in the order of their arrival. None means public. */
  sources: readonly string[];
}

export const BOTTOM: Label = { integrity: "trusted", sources: [] };

/**
 * A second anonymous source changes no decision, so a label that has this many sources takes no more anonymous ones.
 */
const MOST_ANONYMOUS = 1000;

/** Returns `a` itself if `b` adds nothing. */
export function join(a: Label, b: Label): Label {
  const isFull = a.sources.length >= MOST_ANONYMOUS && b.sources.some(isAnonymous) && a.sources.some(isAnonymous);
  const added = b.sources.filter((source) => !(isFull && isAnonymous(source)) && !a.sources.includes(source));
  const integrity = a.integrity === "untrusted" ? a.integrity : b.integrity;
  if (added.length === 0) return integrity === a.integrity ? a : { integrity, sources: a.sources };
  return { integrity, sources: [...a.sources, ...added] };
}

export function flowsTo(lower: Label, upper: Label): boolean {
  return join(upper, lower) === upper;
}

export function anonymousSource(step: number): string {
  return `step:${step}`;
}

export function isAnonymous(source: string): boolean {
  return /^step:\d+$/.test(source);
}
