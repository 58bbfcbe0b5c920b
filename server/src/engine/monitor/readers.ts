import { memoize } from "../base/collections";
import { isWildcard, matchesGlob } from "../base/glob";
import type { Place } from "../base/place";
import { type Dialect, inCaseOf } from "./dialect";
import { isAnonymous } from "./label";

/** Who can read a resource: the answer of a `readers` table, or of a host's look-up. */
export interface Lookup<At = Place> {
  /** In a table, this may be a glob. */
  resource: string;
  readers: "public" | "unreachable" | readonly string[];
  /** Whether a `*` in the list stands for any run of characters. */
  hasWildcards?: boolean;
  /** The entry of the table that answered. */
  at?: At;
}

type Answer = Lookup["readers"] | undefined;

/** A table of readers at one moment. */
export class Readers {
  private readonly answers = new Map<string, Lookup>();
  private readonly globs: Lookup[];

  private constructor(
    private readonly dialect: Dialect,
    private readonly entries: ReadonlyMap<string, Lookup>,
    private readonly elsewhere?: (resource: string) => Answer,
  ) {
    // The sort is stable, so the first of two equally long globs stays first.
    this.globs = [...entries.values()]
      .filter(({ resource }) => isWildcard(resource))
      .sort((a, b) => b.resource.length - a.resource.length);
  }

  /** The table that a policy itself gives. */
  static of({ dialect, readers }: { dialect: Dialect; readers: readonly Lookup[] }): Readers {
    return new Readers(dialect, new Map()).with(readers);
  }

  /** The same table, with these entries in place of those that have the same key. */
  with(changes: readonly Lookup[]): Readers {
    if (changes.length === 0) return this;
    const added = changes.map((change) => this.normalized(change)).map((entry) => [entry.resource, entry] as const);
    return new Readers(this.dialect, new Map([...this.entries, ...added]), this.elsewhere);
  }

  /** The same table, with the answers of `elsewhere` for the resources that it does not cover. */
  orElse(elsewhere: (resource: string) => Answer): Readers {
    return new Readers(this.dialect, this.entries, elsewhere);
  }

  /** The context's list of sources stays the same object for many steps, so their readers are looked up once. */
  readonly lookUpAll = memoize((resources: readonly string[]) => resources.map((resource) => this.lookUp(resource)));

  lookUp(resource: string): Lookup {
    const known = this.answers.get(resource);
    if (known) return known;
    const entry = this.entryFor(resource);
    const answer = {
      resource,
      readers: entry?.readers ?? "unreachable",
      hasWildcards: entry?.hasWildcards,
      at: entry?.at,
    };
    this.answers.set(resource, answer);
    return answer;
  }

  /** The entry that answers for a resource, if there is one. */
  entryFor(resource: string): Lookup | undefined {
    if (isAnonymous(resource)) return undefined;
    const entry = this.entries.get(resource) ?? this.globs.find((glob) => matchesGlob(glob.resource, resource));
    const readers = entry ? undefined : this.elsewhere?.(resource);
    return readers ? this.normalized({ resource, readers }) : entry;
  }

  private normalized({ resource, readers, at }: Lookup): Lookup {
    const inCase = (text: string): string => inCaseOf(this.dialect, text);
    if (typeof readers === "string") return { resource: inCase(resource), readers, at };
    const hasWildcards = this.dialect.hasReaderWildcards && readers.some((reader) => reader.includes("*"));
    return { resource: inCase(resource), readers: readers.map(inCase), hasWildcards, at };
  }
}

/**
 * The readers of a private source. An answer of "public" does not count, or a private result could be sent anywhere.
 */
export function listedReaders({ readers }: Lookup): readonly string[] | undefined {
  return typeof readers === "string" ? undefined : readers;
}

/** Whether a source's list admits someone. Returns nothing if the source has no list. */
export function admits(lookup: Lookup, member: string): boolean | undefined {
  const readers = listedReaders(lookup);
  if (!lookup.hasWildcards) return readers?.includes(member);
  // Of the characters of a glob, only `*` is special in a list of readers.
  return readers?.some((reader) => matchesGlob(reader.replace(/[?[]/g, "[$&]"), member));
}
