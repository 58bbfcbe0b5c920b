import { groupBy, memoize, unique } from "../base/collections";
import { isWildcard, matchesGlob } from "../base/glob";
import type { Json } from "../base/json";
import type { Written } from "../base/place";
import { Arguments, DEFAULT_FOLDERS, kindsOf } from "./arguments";
import { evaluate } from "./condition";
import { inCaseOf } from "./dialect";
import type { CompiledPolicy, Entry, EntryField } from "./policy";
import { isOverResources, isOverTools } from "./tool-ref";

/** Finds the entries of a policy that govern a tool. */

const indexOf = memoize((entries: readonly Entry<unknown>[]) => {
  const globs = entries.flatMap(({ match }, position) => match.map(({ value: glob }) => ({ glob, position })));
  return {
    // A drafted policy can name thousands of tools exactly. Looking those up by name saves trying each as a glob.
    exact: groupBy(
      globs.filter(({ glob }) => !isWildcard(glob)),
      ({ glob }) => glob,
    ),
    wild: globs.filter(({ glob }) => isWildcard(glob)),
    byRef: new Map<string, readonly Entry<unknown>[]>(),
  };
});

/** The entries whose `match` covers a ref, in order, whatever their `when`. */
export function entriesFor<At>(entries: readonly Entry<At>[], ref: string): readonly Entry<At>[] {
  const { exact, wild, byRef } = indexOf(entries);
  if (!byRef.has(ref)) {
    const matching = [...(exact.get(ref) ?? []), ...wild.filter(({ glob }) => matchesGlob(glob, ref))];
    const positions = unique(matching.map(({ position }) => position)).sort((a, b) => a - b);
    const all = positions.flatMap((position) => entries[position] ?? []);
    const isListed = (before: number): boolean =>
      all
        .slice(0, before)
        .some(({ privileged, ask, when, unlisted }) => (privileged ?? ask) && when.length === 0 && !unlisted);
    byRef.set(
      ref,
      all.filter(({ unlisted }, index) => !unlisted || !(isListed(index) || unlisted.declared.includes(ref))),
    );
  }
  return byRef.get(ref) as readonly Entry<At>[];
}

/** The entries whose field can govern some call: those with a condition, up to the first that has none. */
export function governingEntries<At>(entries: readonly Entry<At>[], field: EntryField, ref: string): Entry<At>[] {
  const candidates = entriesFor(entries, ref).filter((entry) => entry[field]);
  const last = candidates.findIndex(({ when }) => when.length === 0);
  return last < 0 ? candidates : candidates.slice(0, last + 1);
}

/**
 * The entries whose field governs a call: each whose condition is unclear, up to the first whose condition holds.
 * If none holds, the list ends in `undefined`, which stands for what applies without an entry.
 */
export function takenEntries<At>(
  matching: readonly Entry<At>[],
  field: EntryField,
  args: Arguments,
): (Entry<At> | undefined)[] {
  const taken: Entry<At>[] = [];
  for (const entry of matching) {
    const outcome = entry[field] ? evaluate(entry.when, args) : "fails";
    if (outcome !== "fails") taken.push(entry);
    if (outcome === "holds") return taken;
  }
  return [...taken, undefined];
}

export function argumentsOf(
  { dialect, entries }: Pick<CompiledPolicy<unknown>, "dialect" | "entries">,
  ref: string,
  values: Json | undefined,
  folders = DEFAULT_FOLDERS,
): Arguments {
  return new Arguments(values, dialect, kindsOf(ref, entriesFor(entries, ref)), folders);
}

/** The glob of a list of sources that matches a tool, or the resource that it returned. */
export function sourceMatch<At>(
  policy: Omit<CompiledPolicy<At>, "servers">,
  list: "trusted_sources" | "untrusted_sources" | "own_sources",
  ref: string,
  resource?: string,
): Written<string, At> | undefined {
  return policy[list]?.find(
    ({ value: glob }) =>
      (isOverTools(glob) && matchesGlob(glob, ref)) ||
      (resource !== undefined &&
        isOverResources(glob, policy.dialect) &&
        matchesGlob(inCaseOf(policy.dialect, glob), resource)),
  );
}
