import type { Node } from "../document/node";
import { set } from "../edit/operations";
import { isPointer, parsePointer, toPointer } from "../json";
import { isSchema } from "../json-schema/dialects";
import { schemasOf, type Subschema } from "../json-schema/subschemas";
import { fix, type Report, type Rule } from "../lint/rule";
import { suggestionFor } from "../spelling";
import { didYouMean, quote } from "../wording";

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

function* danglingIn(subschemas: readonly Subschema[]): Iterable<Report> {
  const referring = subschemas.filter(({ node }) => node.get("$ref").string !== undefined);
  const resources = new Map(
    referring.length > 0 ? subschemas.toReversed().map((subschema) => [baseOf(subschema), subschema.node]) : [],
  );
  for (const subschema of referring) {
    const at = subschema.node.get("$ref");
    const reference = at.string ?? "";
    const [address = "", fragment = ""] = reference.split(/#(.*)/s);
    const base = baseOf(subschema);
    const resource = resources.get(address === "" ? base : (resolve(address, base)?.href ?? ""));
    if (resource && pointsAtSchema(decoded(fragment), resource, subschemas)) continue;
    if (!resource && /^https?:/i.test(reference)) {
      if (!/^https?:\/\/json-schema\.org\//.test(reference))
        yield {
          at,
          severity: "warning",
          message: `${quote(reference)} is on the network, and clients must not fetch it, so they cannot use this schema. Copy it into "$defs".`,
        };
      continue;
    }
    const home = resources.get(base);
    const meant = home && intendedTarget(reference, home);
    const message = `${quote(reference)} points at no schema, so a client that compiles this one fails. ${didYouMean(meant, 'Add the definition under "$defs", or write it in place.')}`;
    yield { at, message, fixes: [meant !== undefined && fix(`Change to ${quote(meant)}`, false, set(at, meant))] };
  }
}

export const danglingRef: Rule = {
  id: "dangling-ref",
  severity: "error",
  summary: "A `$ref` points at nothing.",
  doc: `A tool's schema travels alone, so every reference must resolve within it: by JSON Pointer, anchor or \`$id\`. This often breaks
when a schema is cut out of an OpenAPI document. A reference to the network is a warning, because clients must not fetch it.`,
  example: {
    bad: `
name: read
inputSchema:
  type: object
  properties: { id: { $ref: "#/components/schemas/Id" } }
  $defs: { Id: { type: string } }`,
    good: `
name: read
inputSchema:
  type: object
  properties: { id: { $ref: "#/$defs/Id" } }
  $defs: { Id: { type: string } }`,
  },
  checks: { tool: (tool) => Object.values(schemasOf(tool)).flatMap((subschemas) => [...danglingIn(subschemas)]) },
};
