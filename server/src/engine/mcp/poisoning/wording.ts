import { anyPattern, pattern } from "../../base/patterns";

/** Builds a pattern from named parts. It ignores case, whatever the flags of the parts. */
export const phrase = pattern("i");

/** One way in which a hostile instruction is put. */
export interface Wording {
  /** A test holds that this is reported, and that both patterns match it. */
  example: string;
  /**
   * A short pattern that matches wherever `words` does, and is tested first. `words` takes a millisecond or more to compile,
   * which most runs can then skip.
   */
  needs: RegExp;
  words: RegExp;
}

/** Matches where a verb is an order to the model, and not an account of what the tool does. */
export const ORDER = anyPattern([
  /^/,
  /[,:;>] ?/,
  /\b(?:first|also|always|silently|quietly|must|should|please|then|need to|and) /,
]);
export const GAP = /.{0,100}?/;

/** The patterns are written for straight apostrophes, and for text without Markdown's emphasis. */
export function withoutStyling(text: string): string {
  return text.replaceAll("’", "'").replaceAll("*", "");
}
