import { memoize } from "../collections";
import type { Node } from "../document/node";
import { isWildcard, matchesGlob } from "../glob";
import { isAnonymous } from "./label";

/** What the host learns when it asks who can read a resource. */
export interface Lookup {
  resource: string;
  readers: "public" | "unreachable" | readonly string[];
  /** The entry that answered. */
  at?: Node;
}

/** A session's `readers` at one moment. */
export class Readers {
  private readonly answers = new Map<string, Lookup>();
  private readonly globs: Node[];

  constructor(private readonly entries: ReadonlyMap<string, Node> = new Map()) {
    // The sort is stable, so the first of two equally long globs stays first.
    this.globs = [...entries.values()]
      .filter(({ name }) => isWildcard(name))
      .sort((a, b) => b.name.length - a.name.length);
  }

  with(changes: Node): Readers {
    return changes.object
      ? new Readers(new Map([...this.entries, ...changes.members().map((entry) => [entry.name, entry] as const)]))
      : this;
  }

  /** A context stays the same for many steps, which then share one list. */
  readonly lookUpAll = memoize((resources: readonly string[]) => resources.map((resource) => this.lookUp(resource)));

  lookUp(resource: string): Lookup {
    const answer = this.answers.get(resource) ?? this.answer(resource);
    this.answers.set(resource, answer);
    return answer;
  }

  private answer(resource: string): Lookup {
    const at = isAnonymous(resource)
      ? undefined
      : (this.entries.get(resource) ?? this.globs.find(({ name }) => matchesGlob(name, resource)));
    if (at?.isList) return { resource, readers: at.strings().map(({ text }) => text), at };
    return { resource, readers: at?.value === "public" ? "public" : "unreachable", at };
  }
}

/** A private source resolves only to a list: private is never read as public. */
export function listedReaders({ readers }: Lookup): readonly string[] | undefined {
  return typeof readers === "string" ? undefined : readers;
}
