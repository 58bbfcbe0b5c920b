import { groupBy, uniqueBy } from "../../base/collections";
import { coversGlob, isWildcard } from "../../base/glob";
import { asList, type JsonObject } from "../../base/json";
import { globsOf } from "../../formats/flow/compile";
import { isAlwaysForbidden } from "../../formats/flow/known-tools";
import type { FlowPolicy, Target } from "../../formats/flow/policy";
import { isNarrowerThanContainer, kindsReturnedBy, type RestrictedKind } from "../../mcp/definitions/restricted-kinds";
import { type Condition, globsFor, PRESENT } from "../../monitor/condition";
import { type Dialect, inCaseOf } from "../../monitor/dialect";
import { governingEntries } from "../../monitor/entries";
import { pointerOf } from "../../monitor/items/pointer";
import { hasMembers } from "../../monitor/payload";
import type { Entry, Returns } from "../../monitor/policy";
import { placeholdersOf } from "../../monitor/template";
import { parseRef, toRef } from "../../monitor/tool-ref";
import type { Node } from "../../syntax/document/document";

/** A policy entry under which a tool's restricted results count as public. */
export interface Gap {
  entry: Entry<Node>;
  returns: Returns<Node>;
  target: Target;
  kind: RestrictedKind;
  /** True if no `private_when` matches these results. False if one does, but the caller can omit the tested field. */
  untested: boolean;
  /** The argument that lets the caller omit the tested field. Absent if a `private_when` covers such calls. */
  projection?: string;
}

/**
 * The tools that a policy governs. They come from its manifests. For a server with no manifest, they are the tools that
 * the policy names, and those that the table of restricted kinds lists for that server's forge.
 */
function targetsOf(policy: FlowPolicy, table: readonly RestrictedKind[]): Target[] {
  const globs = policy.matchGlobs;
  const servers = [...policy.servers.keys(), ...globs.flatMap((glob) => parseRef(glob)?.server ?? [])].filter(
    (name) => !isWildcard(name),
  );
  const unlisted = [...new Set(servers)].filter((name) => !policy.servers.get(name)?.complete);
  const presumed = unlisted.flatMap((server) =>
    table.flatMap((kind) =>
      (kind.tools ?? [])
        .filter(
          (name) =>
            !isWildcard(name) &&
            kindsReturnedBy({ name, serverName: server, definitions: [] }, [
              { ...kind, needs_forge: true, any_forge: false },
            ]).length > 0,
        )
        .map((name) => toRef(server, name)),
    ),
  );
  const named = globs.filter((glob) => !isWildcard(glob) && unlisted.includes(parseRef(glob)?.server ?? ""));
  return uniqueBy([...policy.targets, ...[...named, ...presumed].map((ref) => policy.target(ref))], ({ ref }) => ref);
}

function asksOnlyForPublic(
  { public_when }: RestrictedKind,
  when: Condition,
  returns: Returns,
  dialect: Dialect,
): boolean {
  const needed = returns.confidentiality.value === "container" ? placeholdersOf(returns.resource?.value ?? "") : [];
  return (
    public_when !== undefined &&
    Object.entries(public_when).every(([name, allowed]) => {
      const given = globsFor(when, name) ?? (needed.map(pointerOf).includes(pointerOf(name)) ? [PRESENT] : []);
      return (
        given.length > 0 &&
        given.every((glob) =>
          globsOf(allowed).some((outer) => coversGlob(inCaseOf(dialect, outer), inCaseOf(dialect, glob))),
        )
      );
    })
  );
}

/** Expands a `has` whose members list alternatives into one object for each combination. */
export function instancesOf(has: JsonObject): JsonObject[] {
  return Object.entries(has).reduce<JsonObject[]>(
    (objects, [key, values]) =>
      objects.flatMap((object) => asList(values).map((value) => ({ ...object, [key]: value }))),
    [{}],
  );
}

/** Whether a `when` holds for every call that passes these arguments. */
function holdsWheneverGiven(when: Condition, names: readonly string[]): boolean {
  return when.every(({ pointer, globs }) => names.map(pointerOf).includes(pointer) && globs.includes(PRESENT));
}

function gapIn(
  entry: Entry<Node>,
  earlier: Entry[],
  target: Target,
  kind: RestrictedKind,
  dialect: Dialect,
): Gap | undefined {
  const { returns } = entry;
  if (!returns) return undefined;
  const confidentiality = returns.confidentiality.value;
  const resource = returns.resource?.value ?? "";
  const followsContainer = confidentiality === "container" && !isNarrowerThanContainer(resource);
  if ((confidentiality !== "public" && !followsContainer) || asksOnlyForPublic(kind, entry.when, returns, dialect))
    return undefined;

  const alwaysGiven = [
    ...placeholdersOf(resource),
    ...target.definitions.flatMap(({ inputSchema }) =>
      inputSchema
        .get("required")
        .strings()
        .map(({ text }) => text),
    ),
  ];
  const exceptions = returns.private_when;
  const unconditional = exceptions.filter((exception) => holdsWheneverGiven(exception.when, alwaysGiven));
  if (unconditional.some((exception) => !exception.has)) return undefined;

  const tests = unconditional.flatMap((exception) => asList<JsonObject>(exception.has?.value));
  const tested = [...asList<JsonObject>(kind.has), ...(kind.enough ?? [])].some((has) =>
    instancesOf(has).every((object) => tests.some((test) => hasMembers(object, test))),
  );
  const { projection = "" } = kind;
  const guards = [...exceptions.filter((exception) => !exception.has), ...earlier];
  const hidable =
    target.definitions.some(({ parameters }) => Object.hasOwn(parameters, projection)) &&
    !guards.some((guard) => holdsWheneverGiven(guard.when, [projection]));
  return tested && !hidable
    ? undefined
    : { entry, returns, target, kind, untested: !tested, projection: hidable ? projection : undefined };
}

/** The gaps of a policy, by entry. */
export function findGaps(policy: FlowPolicy, table: readonly RestrictedKind[]): Map<Entry<Node>, [Gap, ...Gap[]]> {
  const gaps = targetsOf(policy, table).flatMap((target) => {
    const kinds = kindsReturnedBy({ ...target, siblings: () => target.server?.tools.keys() ?? [] }, table);
    const entries =
      kinds.length > 0 && !isAlwaysForbidden(policy, target.ref)
        ? governingEntries(policy.entries, "returns", target.ref)
        : [];
    const forbidding = governingEntries(policy.entries, "forbidden", target.ref).filter(
      ({ forbidden }) => forbidden?.value,
    );
    return kinds.flatMap((kind) =>
      entries.flatMap(
        (entry, index) =>
          gapIn(entry, [...entries.slice(0, index), ...forbidding], target, kind, policy.rules.dialect) ?? [],
      ),
    );
  });
  return groupBy(gaps, ({ entry }) => entry);
}
