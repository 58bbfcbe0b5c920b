import { memoize } from "../base/collections";
import { isWildcard, matchesGlob } from "../base/glob";
import { builtInPrograms } from "../knowledge/programs";
import type { Description, Table } from "./description";

/** Looks up programs, subcommands and options in their tables. */

interface Index<Value> {
  exact: Map<string, Value>;
  globs: [glob: string, value: Value][];
}

const indexOf = memoize((table: Table<unknown>): Index<unknown> => {
  const index: Index<unknown> = { exact: new Map(), globs: [] };
  for (const [names, value] of Object.entries(table))
    for (const name of names.split(/\s+/)) {
      // Only a name with `*` is a glob, because `[` is the name of a program, and `-?` that of an option.
      if (name.includes("*") && isWildcard(name)) index.globs.push([name, value]);
      else if (!index.exact.has(name)) index.exact.set(name, value);
    }
  return index;
});

export function lookUp<Value>(table: Table<Value> | undefined, name: string): Value | undefined {
  if (!table) return undefined;
  const { exact, globs } = indexOf(table) as Index<Value>;
  return exact.get(name) ?? globs.find(([glob]) => matchesGlob(glob, name))?.[1];
}

export function namesIn(table: Table<unknown> | undefined): string[] {
  return table ? [...indexOf(table).exact.keys()] : [];
}

/** `more` replaces what `base` says. Their flags, options and commands add up. */
export function merged(base: Description, more: Description): Description {
  const joined = <Value>(first?: Table<Value>, second?: Table<Value>): Table<Value> | undefined =>
    // A look-up takes the first key that holds a name. `first` is spread twice, to put its keys first and to keep its
    // values.
    first && second ? { ...first, ...second, ...first } : (first ?? second);
  return {
    ...base,
    ...more,
    flags: base.flags && more.flags ? `${base.flags} ${more.flags}` : (more.flags ?? base.flags),
    options: joined(more.options, base.options),
    commands: joined(more.commands, base.commands),
  };
}

const MOST_LIKES = 8;

/** The programs that a policy describes, and then those that Labelwright knows. */
export class Programs {
  private readonly resolved = new WeakMap<Description, Description | undefined>();

  constructor(private readonly own: readonly Table<Description>[] = []) {}

  named(name: string): Description | undefined {
    return this.whole(this.find(name, new Set()));
  }

  /** Resolves a description's `like`. Returns nothing if that names an unknown program. */
  whole(description: Description | undefined, seen = new Set<Description>()): Description | undefined {
    if (description?.like === undefined) return description;
    if (this.resolved.has(description)) return this.resolved.get(description);
    if (seen.add(description).size > MOST_LIKES) return undefined;
    const [program = "", ...commands] = description.like.split(" ");
    const model = commands.reduce(
      (parent, command) => this.whole(lookUp(parent?.commands, command), seen),
      this.whole(this.find(program, seen), seen),
    );
    const whole = model && { ...merged({ ...model, registry: undefined }, description), like: undefined };
    this.resolved.set(description, whole);
    return whole;
  }

  /** A policy's `git: {like: git}` adds to the built-in description, so one that is being resolved is passed over. */
  private find(name: string, passedOver: ReadonlySet<Description>): Description | undefined {
    for (const table of this.tables()) {
      const found = lookUp(table, name);
      if (found && !passedOver.has(found)) return found;
    }
    return undefined;
  }

  private *tables(): Iterable<Table<Description>> {
    yield* this.own;
    yield* builtInPrograms() as Iterable<Table<Description>>;
  }
}
