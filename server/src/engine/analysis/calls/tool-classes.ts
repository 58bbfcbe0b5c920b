import { groupBy, unique } from "../../base/collections";
import { escapeGlob, instanceOf, isWildcard } from "../../base/glob";
import { DEFAULT_BUDGET, regionsOf } from "../../base/glob-regions";
import type { CompiledPolicy } from "../../monitor/policy";
import { HOST_PREFIX, isOverTools, parseRef, REF_PREFIX, toRef } from "../../monitor/tool-ref";

/** Tools that some policies treat alike. */
export interface ToolClass {
  /** What a report calls the class: its one tool, or the longest glob that matches its tools. */
  name: string;
  /** The ref of one tool in the class. */
  ref: string;
}

const EVERY_REF = [`${REF_PREFIX}[!/]*/?*`, `${HOST_PREFIX}?*`];
const STEPS_PER_GLOB = 20_000;

const isRef = (text: string): boolean => parseRef(text) !== undefined || text.startsWith(HOST_PREFIX);

/**
 * The policy's lists of globs over tools. Two tools that match the same lists are treated alike, whichever glob
 * matched.
 */
function globListsOf(policy: CompiledPolicy): string[][] {
  const sources = [policy.trusted_sources, policy.untrusted_sources].map((list) =>
    list.filter(({ value }) => isOverTools(value)),
  );
  return [
    ...[...policy.entries.map(({ match }) => match), ...sources, policy.block_tainted_into].map((list) =>
      list.map(({ value }) => value),
    ),
    ...policy.servers.map(({ name }) => [toRef(escapeGlob(name), "*")]),
  ];
}

/**
 * Splits all possible tool refs into classes that the policies treat alike. If the globs overlap in too many ways for
 * that, `isComplete` is false and each glob gets one class.
 */
export function toolClassesOf(policies: CompiledPolicy[]): { classes: ToolClass[]; isComplete: boolean } {
  const uses = groupBy(
    [[`${HOST_PREFIX}*`], ...policies.flatMap(globListsOf)].flatMap((globs, list) =>
      globs.map((glob) => ({ glob, list })),
    ),
    ({ glob }) => glob,
  );
  const defined = policies.flatMap(({ servers }) =>
    servers.flatMap(({ name, tools }) => tools.map((tool) => toRef(name, tool.name))),
  );
  const named = new Set([...defined, ...[...uses.keys()].filter((glob) => !isWildcard(glob) && isRef(glob))]);
  const own = Array.from(named, (ref) => ({ name: ref, ref }));
  const wild = [...uses.keys()].filter(isWildcard);

  // A draft names thousands of tools exactly, which would swamp the search. Such a name is added only if the search
  // picks it as an example.
  for (const apart = new Set<string>(); ;) {
    const regions = regionsOf([...wild, ...apart], {
      within: EVERY_REF,
      familyOf: (glob) => (apart.has(glob) ? glob : (uses.get(glob) ?? []).map(({ list }) => list).join()),
      budget: DEFAULT_BUDGET + STEPS_PER_GLOB * wild.length,
    });
    if (regions === "undecided") {
      const examples = wild.map((name) => ({ name, ref: instanceOf(name) ?? "" }));
      return { classes: [...own, ...examples.filter(({ ref }) => isRef(ref))], isComplete: false };
    }
    const unnamed = regions.filter(({ globs }) => !globs.some((glob) => apart.has(glob)));
    const taken = unique(unnamed.map(({ witness }) => witness)).filter((ref) => named.has(ref));
    for (const ref of taken) apart.add(escapeGlob(ref));
    if (taken.length > 0) continue;
    const others = unnamed.map(({ globs, witness }) => ({
      name: globs.toSorted((a, b) => b.length - a.length)[0] ?? `${REF_PREFIX}*`,
      ref: witness,
    }));
    return { classes: [...own, ...others], isComplete: true };
  }
}
