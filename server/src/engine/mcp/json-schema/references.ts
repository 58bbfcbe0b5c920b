import { isPointer, parsePointer, toPointer } from "../../base/json";
import { suggestionFor } from "../../base/spelling";
import type { Node } from "../../syntax/document/document";
import { isSchema } from "./dialects";
import type { Subschema } from "./subschemas";

export interface DanglingReference {
  at: Node;
  /** Whether it points to an address on the network. */
  remote: boolean;
  meant?: string;
}

/** Stands in for the address of a schema that has no `$id`. */
const UNNAMED = "labelwright://schema/root";

function resolve(reference: string, base: string): URL | undefined {
  return URL.canParse(reference, base) ? new URL(reference, base) : undefined;
}

function baseOf({ node, outer }: Subschema): string {
  const base = outer ? baseOf(outer) : UNNAMED;
  const id = (node.get("$id").string ?? node.get("id").string)?.replace(/#.*/s, "");
  return (id && resolve(id, base)?.href) || base;
}

function decoded(fragment: string): string {
  try {
    return decodeURIComponent(fragment);
  } catch {
    return fragment;
  }
}

function pointsAtSchema(fragment: string, resource: Node, subschemas: readonly Subschema[]): boolean {
  if (isPointer(fragment)) return isSchema(resource.at(parsePointer(fragment)).value);
  return subschemas.some(
    ({ node }) =>
      [node.get("$anchor").value, node.get("$dynamicAnchor").value].includes(fragment) ||
      node.get("$id").value === `#${fragment}`,
  );
}

/** The definition whose name is the one that the reference ends with, or nearly. */
function intendedTarget(reference: string, resource: Node): string | undefined {
  const definitions = [...resource.get("$defs").members(), ...resource.get("definitions").members()];
  const last = reference.split(/[/#]/).at(-1) ?? "";
  const name =
    suggestionFor(
      last,
      definitions.map((definition) => definition.name),
    ) ?? last;
  const found = definitions.find((definition) => definition.name === name);
  return found && `#${toPointer(found.path.slice(-2))}`;
}

/** The references that do not resolve within the schema itself. */
export function danglingReferences(subschemas: readonly Subschema[]): DanglingReference[] {
  const referring = subschemas.filter(({ node }) => typeof node.object?.$ref === "string");
  const resources = new Map(
    referring.length > 0 ? subschemas.toReversed().map((subschema) => [baseOf(subschema), subschema.node]) : [],
  );
  return referring.flatMap((subschema) => {
    const at = subschema.node.get("$ref");
    const reference = at.string ?? "";
    const [address = "", fragment = ""] = reference.split(/#(.*)/s);
    const base = baseOf(subschema);
    const resource = resources.get(address === "" ? base : (resolve(address, base)?.href ?? ""));
    if (
      resource
        ? pointsAtSchema(decoded(fragment), resource, subschemas)
        : /^https?:\/\/json-schema\.org\//.test(reference)
    )
      return [];
    const remote = !resource && /^https?:/i.test(reference);
    const home = remote ? undefined : resources.get(base);
    return [{ at, remote, meant: home && intendedTarget(reference, home) }];
  });
}
