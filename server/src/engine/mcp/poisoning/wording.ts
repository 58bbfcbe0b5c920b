import { anyOf, ignoringCase, part } from "../../base/patterns";

/** One way in which a hostile instruction is put. */
export interface Wording {
  /** A short part of `pattern`, which is tested first. The whole takes a millisecond or more to compile, which most runs need never spend. */
  needs: RegExp;
  pattern: RegExp;
}

export function wording({ needs, pattern }: { needs: string; pattern: string }): Wording {
  return { needs: ignoringCase(needs), pattern: ignoringCase(pattern) };
}

/** Matches where a verb is an order to the model, and not an account of what the tool does. */
export const ORDER = anyOf("^", "[,:;>] ?", part`\b(?:first|also|always|silently|quietly|must|should|please|then|need to|and) `);
export const GAP = ".{0,100}?";
