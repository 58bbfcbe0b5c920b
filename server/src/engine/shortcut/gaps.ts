import { groupBy, uniqueBy } from "../collections";
import type { Node } from "../document/node";
import { globsOf, placeholdersOf } from "../flow/arguments";
import { hasMembers } from "../flow/payload";
import type { Policy, Target } from "../flow/policy";
import { parseRef, toRef } from "../flow/tool-ref";
import { coversGlob, isWildcard } from "../glob";
import { asList, type JsonObject } from "../json";
import { isNarrowerThanContainer, kindsReturnedBy, type RestrictedKind } from "./kinds";

/** A policy entry under which a tool's restricted results count as public. */
export interface Gap {
  entry: Node;
  target: Target;
  kind: RestrictedKind;
  /** No exception singles them out. Otherwise there is one, but the caller can hide what it tests. */
  untested: boolean;
  /** The argument with which the caller can hide it, if no exception covers that. */
  projection?: string;
}

/** The tools that a policy is about: those of its manifests, and for servers with none, those that it or the table names. */
function targetsOf(policy: Policy, table: readonly RestrictedKind[]): Target[] {
  const globs = policy.entries.flatMap((entry) =>
    entry
      .get("match")
      .strings()
      .map(({ text }) => text),
  );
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
            kindsReturnedBy({ name, serverName: server, definitions: [] }, [{ ...kind, needs_forge: true }]).length > 0,
        )
        .map((name) => toRef(server, name)),
    ),
  );
  const named = globs.filter((glob) => !isWildcard(glob) && unlisted.includes(parseRef(glob)?.server ?? ""));
  return uniqueBy([...policy.targets, ...[...named, ...presumed].map((ref) => policy.target(ref))], ({ ref }) => ref);
}

function asksOnlyForPublic({ public_when }: RestrictedKind, entry: Node): boolean {
  const returns = entry.get("returns");
  const needed =
    returns.get("confidentiality").value === "container" ? placeholdersOf(returns.get("resource").string ?? "") : [];
  return (
    public_when !== undefined &&
    Object.entries(public_when).every(([name, allowed]) => {
      const given = entry.get("when").has(name)
        ? globsOf(entry.get("when").get(name).value)
        : needed.includes(name)
          ? ["*"]
          : [];
      return given.length > 0 && given.every((glob) => globsOf(allowed).some((outer) => coversGlob(outer, glob)));
    })
  );
}

/** Every object that a `has` with alternatives describes. */
export function instancesOf(has: JsonObject): JsonObject[] {
  return Object.entries(has).reduce<JsonObject[]>(
    (objects, [key, values]) =>
      objects.flatMap((object) => asList(values).map((value) => ({ ...object, [key]: value }))),
    [{}],
  );
}

/** Whether a `when` holds for every call that passes these arguments. */
function holdsWheneverGiven(when: Node, names: readonly string[]): boolean {
  return when.members().every(({ name, value }) => names.includes(name) && globsOf(value).includes("*"));
}

function gapIn(entry: Node, earlier: Node[], target: Target, kind: RestrictedKind): Gap | undefined {
  const returns = entry.get("returns");
  const confidentiality = returns.get("confidentiality").value;
  const resource = returns.get("resource").string ?? "";
  const followsContainer = confidentiality === "container" && !isNarrowerThanContainer(resource);
  if ((confidentiality !== "public" && !followsContainer) || asksOnlyForPublic(kind, entry)) return undefined;

  const alwaysGiven = [
    ...placeholdersOf(resource),
    ...target.definitions.flatMap(({ inputSchema }) =>
      inputSchema
        .get("required")
        .strings()
        .map(({ text }) => text),
    ),
  ];
  const exceptions = returns.get("private_when").items();
  const unconditional = exceptions.filter((exception) => holdsWheneverGiven(exception.get("when"), alwaysGiven));
  if (unconditional.some((exception) => !exception.has("has"))) return undefined;

  const tests = unconditional.flatMap((exception) => asList<JsonObject>(exception.get("has").object));
  const tested = [...asList<JsonObject>(kind.has), ...(kind.enough ?? [])].some((has) =>
    instancesOf(has).every((object) => tests.some((test) => hasMembers(object, test))),
  );
  const { projection = "" } = kind;
  const guards = [...exceptions.filter((exception) => !exception.has("has")), ...earlier];
  const hidable =
    target.definitions.some(({ parameters }) => Object.hasOwn(parameters, projection)) &&
    !guards.some((guard) => holdsWheneverGiven(guard.get("when"), [projection]));
  return tested && !hidable
    ? undefined
    : { entry, target, kind, untested: !tested, projection: hidable ? projection : undefined };
}

/** The gaps of a policy, by entry. */
export function findGaps(policy: Policy, table: readonly RestrictedKind[]): Map<Node, [Gap, ...Gap[]]> {
  const gaps = targetsOf(policy, table).flatMap((target) => {
    const kinds = kindsReturnedBy({ ...target, siblings: () => target.server?.tools.keys() ?? [] }, table);
    const entries = kinds.length > 0 ? policy.governingEntries("returns", target.ref) : [];
    return kinds.flatMap((kind) =>
      entries.flatMap((entry, index) => gapIn(entry, entries.slice(0, index), target, kind) ?? []),
    );
  });
  return groupBy(gaps, ({ entry }) => entry);
}
