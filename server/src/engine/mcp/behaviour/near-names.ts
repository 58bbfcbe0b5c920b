import { groupBy, once } from "../../base/collections";
import { bareSpelling, misspellingOf, wordsOf } from "../../base/spelling";
import { verbOf } from "./words";

const singular = (word: string): string =>
  word.endsWith("s") ? word.replace(/ies$/, "y").replace(/(?<=ch|sh|x|ss)es$|(?<!s)s$/, "") : word;

/** A key that is the same for names that differ only in case, separators, word order or plurals. */
const stemOf = (name: string): string => wordsOf(name).map(singular).sort().join(" ");

/** A name's words without its reading verb, so that `get_users` and `list_users` are alike. */
const subjectOf = (name: string): string =>
  wordsOf(name)
    .map((word) => (verbOf(word)?.class === "reads" ? "" : word))
    .join(" ");

/** Finds the existing name that a missing one is nearest to. */
export class NearNames {
  private readonly byStem = once(() => groupBy(this.names, stemOf));
  private readonly bySubject = once(() => groupBy(this.names, subjectOf));
  /** A typo leaves either the start or the end of a long name intact. These indexes spare a comparison with every name. */
  private readonly byStart = once(() => groupBy(this.names, (name) => bareSpelling(name).slice(0, 6)));
  private readonly byEnd = once(() => groupBy(this.names, (name) => bareSpelling(name).slice(-6)));

  private readonly exact = once(() => new Set(this.names));

  constructor(readonly names: readonly string[]) {}

  has(name: string): boolean {
    return this.exact().has(name);
  }

  /** The same name in another spelling. */
  respelt(name: string): string | undefined {
    const bare = bareSpelling(name);
    const alike = [...(this.byStart().get(bare.slice(0, 6)) ?? []), ...(this.byEnd().get(bare.slice(-6)) ?? [])];
    const slip = misspellingOf(name, this.names.length < 50 ? this.names : alike);
    // `get_user` and `set_user` are one letter apart, and `ipv4` and `ipv6` too, but neither is a slip for the other.
    const isOtherWord = (other: string): boolean =>
      wordsOf(name).some((word) => !wordsOf(other).includes(word) && (verbOf(word) !== undefined || /\d/.test(word)));
    return this.byStem().get(stemOf(name))?.[0] ?? (slip === undefined || isOtherWord(slip) ? undefined : slip);
  }

  /** A name that differs only in its reading verb. */
  reworded(name: string): string | undefined {
    return this.bySubject().get(subjectOf(name))?.[0];
  }
}
