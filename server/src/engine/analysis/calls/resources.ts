import { memoize } from "../../base/collections";
import { escapeGlob } from "../../base/glob";
import { regionsOf } from "../../base/glob-regions";
import type { JsonObject } from "../../base/json";
import { alphabetOf, type Dialect, inCaseOf } from "../../monitor/dialect";
import { sourceMatch } from "../../monitor/entries";
import { pointerOf } from "../../monitor/items/pointer";
import type { CompiledPolicy } from "../../monitor/policy";
import { PLACEHOLDER, placeholdersOf, pointersIn } from "../../monitor/template";
import { isOverResources, isOverTools } from "../../monitor/tool-ref";
import { withValue } from "./sample";
import type { ToolView } from "./tool-view";

/** The resources that a template can give, and whether results from them are trusted. */

const fixedPartsOf = (template: string): string[] => template.split(PLACEHOLDER).filter((_, index) => index % 2 === 0);

/** A glob that matches every resource that a template can give, from names that begin with `start`. */
export function globOf(template: string, dialect: Dialect, start = ""): string {
  return fixedPartsOf(inCaseOf(dialect, template)).map(escapeGlob).join(`${start}*`);
}

/** The same call, with the arguments changed so that the template gives this resource. */
export function naming(resource: string, template: string, args: JsonObject, dialect: Dialect): JsonObject {
  const [first = "", ...parts] = fixedPartsOf(inCaseOf(dialect, template));
  let start = first.length;
  return placeholdersOf(template).reduce((changed, placeholder, index) => {
    const next = parts[index] ?? "";
    const end = index === parts.length - 1 ? resource.length - next.length : resource.indexOf(next, start);
    const value = resource.slice(start, end);
    start = end + next.length;
    return withValue(changed, pointerOf(placeholder), value, dialect);
  }, args);
}

/** The globs of `trusted_sources` and `untrusted_sources` that are over resources, as they are matched. */
export const trustGlobsOf = memoize(({ dialect, trusted_sources, untrusted_sources }: CompiledPolicy): string[][] =>
  [trusted_sources, untrusted_sources].map((list) =>
    list.filter(({ value }) => isOverResources(value, dialect)).map(({ value }) => inCaseOf(dialect, value)),
  ),
);

/**
 * One resource for each way in which these policies can trust what a template gives. `undefined` stands for no
 * resource, as when the template is unfilled.
 */
export function resourcesOf(template: string | undefined, views: ToolView[]): (string | undefined)[] | "undecided" {
  const [view] = views;
  if (template === undefined || !view) return [undefined];
  const { dialect } = view.policy;
  const pointers = pointersIn(template);
  if (pointers.length === 0) return [inCaseOf(dialect, template)];
  const lists = views.flatMap(({ policy }) => trustGlobsOf(policy));
  // A path's name always has one of these starts. Without them, the search would invent paths that escape a glob such
  // as `file:./*`.
  const [only = ""] = pointers;
  const starts = pointers.length === 1 && view.readingOf(only).kind === "path" ? ["./", "~/", "/", "?:/"] : [""];
  const regions = regionsOf(lists.flat(), {
    within: starts.map((start) => globOf(template, dialect, start)),
    alphabet: alphabetOf(dialect),
    familyOf: (glob) => lists.map((list) => list.includes(glob)).join(),
  });
  return regions === "undecided" ? regions : [...regions.map(({ witness }) => witness), undefined];
}

/** Whether a result is trusted. It is taken to have no label of its own, unless it `claimsTrust`. */
export function isTrusted(
  { policy, ref, callee: { believed, declarations } }: ToolView,
  template: string | undefined,
  resource: string | undefined,
  { claimsTrust = false } = {},
): boolean {
  const declared = declarations.map(({ returns }) => returns.untrusted.untrusted);
  const isClaimed = believed && (claimsTrust || (declared.length > 0 && declared.every((claim) => claim === false)));
  const isDoubted =
    template !== undefined &&
    resource === undefined &&
    policy.untrusted_sources.some(({ value }) => !isOverTools(value));
  if ((!isClaimed && declared.includes(true)) || isDoubted || sourceMatch(policy, "untrusted_sources", ref, resource))
    return false;
  return isClaimed || sourceMatch(policy, "trusted_sources", ref, resource) !== undefined;
}

/**
 * Whether a resource with unknown readers is the worst case. It is not if the policy denies leaks, but only asks when
 * readers are unknown.
 */
export function isUnresolvedStrictest({ on_leak, on_unresolved }: CompiledPolicy): boolean {
  return on_unresolved.value === "deny" || on_leak.value === "ask";
}
