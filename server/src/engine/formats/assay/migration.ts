import { groupBy } from "../../base/collections";
import { asList, isObject, type Json, type JsonObject } from "../../base/json";
import type { Node } from "../../syntax/document/document";
import { type Fix, unsafeFix, remove, set } from "../../syntax/edit/operations";
import type { AssayPolicy } from "./policy";

/** The schemas and earlier constraints that a constraint replaces. */
export function overwrittenBy({ node, constraints }: AssayPolicy, constraint: Node): Node[] {
  const index = constraints.findIndex((other) => other.node.id === constraint.id);
  const tool = constraints[index]?.tool ?? "";
  const earlier = constraints.slice(0, index).filter((other) => other.tool === tool);
  return [node.at(["schemas", tool]), ...earlier.map((other) => other.node)].filter(({ exists }) => exists);
}

/**
 * Joins a written schema and generated ones under `allOf`. The written one stays the root, because references and validators
 * look for `$defs` and `$schema` there.
 */
function together(written: Json | undefined, generated: JsonObject[]): Json {
  if (!isObject(written)) return { allOf: [...asList(written), ...generated] };
  return { ...written, allOf: [...asList(written.allOf), ...generated] };
}

/** Moves every constraint into `schemas`. If the schemas that they replace are dropped, the policy's digest stays the same. */
export function migration(policy: AssayPolicy, title: string, replaced: "kept" | "dropped"): Fix | undefined {
  const { node, constraints } = policy;
  if (policy.flaw()) return undefined;
  const moves = [...groupBy(constraints, ({ tool }) => tool)].map(([tool, group]) => {
    const target = node.at(["schemas", tool]);
    const generated = group.map(({ schema }) => schema);
    const merges = replaced === "kept" && (target.exists || group.length > 1);
    return set(target, merges ? together(target.value, generated) : (generated.at(-1) ?? {}));
  });
  const version = node.get("version");
  const upgrade = ["", "1.0"].includes(version.string ?? "") ? [set(version, "2.0")] : [];
  // Comments inside the constraints cannot be moved with them, so the fix is unsafe.
  return unsafeFix(title, ...moves, ...upgrade, remove(node.get("constraints")));
}
