import { groupBy, memoize, unique } from "../../base/collections";
import { isWildcard } from "../../base/glob";
import { type Json, parsePointer } from "../../base/json";
import { type Resolution, resolvePath } from "../../mcp/json-schema/members";
import { kindsOf } from "../../monitor/arguments";
import { governingEntries } from "../../monitor/entries";
import type { ArgumentKind } from "../../monitor/items/item";
import type { Entry } from "../../monitor/policy";
import type { Node } from "../../syntax/document/document";
import { hostSchemaOf, hostToolsOf } from "./host-tools";
import type { FlowPolicy, Target } from "./policy";

/** The tools that a policy is known to govern, with or without a manifest, and what is known of their arguments. */

/** The tools in the policy's manifests, those that an entry names without a wildcard, and the host's own. */
export const knownTools = memoize((policy: FlowPolicy): Target[] => {
  const named = policy.matchGlobs.filter((glob) => !isWildcard(glob) && !policy.hasManifestFor(glob));
  const hosts = policy.rules.dialect.knowsHost ? hostToolsOf(policy.rules).map(({ ref }) => ref) : [];
  return unique([...policy.targets.map(({ ref }) => ref), ...named, ...hosts]).map((ref) => policy.target(ref));
});

const toolsByEntry = memoize((policy: FlowPolicy) =>
  groupBy(
    knownTools(policy).flatMap((target) => policy.entriesFor(target.ref).map((entry) => ({ entry, target }))),
    ({ entry }) => entry,
  ),
);

/** The known tools that an entry matches. If it matches none, each of its globs stands in for the tools behind it. */
export function toolsUnder(policy: FlowPolicy, entry: Entry<Node>): Target[] {
  const known = toolsByEntry(policy).get(entry);
  if (known) return known.map(({ target }) => target);
  return entry.match.filter(({ value }) => !policy.hasManifestFor(value)).map(({ value }) => policy.target(value));
}

/** Whether every call to a tool is forbidden, so that nothing else about it matters. */
export function isAlwaysForbidden(policy: FlowPolicy, ref: string): boolean {
  const entries = governingEntries(policy.rules.entries, "forbidden", ref);
  return entries.at(-1)?.when.length === 0 && entries.every(({ forbidden }) => forbidden?.value);
}

function inputSchemasOf({ ref, definitions }: Target, policy: FlowPolicy | undefined): (Json | undefined)[] {
  const ofHost = hostSchemaOf(ref, policy?.rules ?? {});
  return ofHost ? [ofHost] : definitions.map(({ inputSchema }) => inputSchema.value);
}

/** What each definition of a tool says about an argument. The segment `*` is any member of a list. */
export function resolveArgument(policy: FlowPolicy | undefined, target: Target, path: readonly string[]): Resolution[] {
  const steps = policy?.rules.dialect.readsItems ? path.map((segment) => (segment === "*" ? "0" : segment)) : path;
  return inputSchemasOf(target, policy).map((schema) => resolvePath(schema, steps));
}

export function mayHaveArgument(policy: FlowPolicy, target: Target, pointer: string): boolean {
  const resolved = resolveArgument(policy, target, parsePointer(pointer));
  return resolved.length === 0 || resolved.some(({ found }) => found !== false);
}

const kindsByRef = memoize<FlowPolicy, Map<string, Map<string, ArgumentKind>>>(() => new Map());

export function kindOfArgument(policy: FlowPolicy, ref: string, pointer: string): ArgumentKind | undefined {
  const known = kindsByRef(policy);
  if (!known.has(ref)) known.set(ref, kindsOf(ref, policy.entriesFor(ref)));
  return known.get(ref)?.get(pointer);
}

/** The kinds that an argument has among the tools of an entry, where `undefined` stands for none. */
export function kindsUnder(policy: FlowPolicy, entry: Entry<Node>, pointer: string): (ArgumentKind | undefined)[] {
  return unique(
    toolsUnder(policy, entry)
      .filter((target) => mayHaveArgument(policy, target, pointer))
      .map(({ ref }) => kindOfArgument(policy, ref, pointer)),
  );
}
