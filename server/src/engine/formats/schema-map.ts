import { once } from "../base/collections";
import { startsWith } from "../base/json";
import { ACTION_METADATA, PATH_LABELS, TRUST_ANNOTATIONS } from "../knowledge/namespaces";
import { LABEL_SCHEMAS } from "../mcp/definitions/labels";
import { RECORD_SCHEMAS } from "../mcp/evidence/evidence";
import type { Node } from "../syntax/document/document";
import { type Schema, schemaAt, type SchemaName } from "../syntax/validation/schema";
import { schemaNamed } from "../syntax/validation/validate";
import type { Contents } from "./files/contents";
import { recordTypeOf } from "./files/records";
import { policySchemaOf } from "./flow/compile";
import { TABLES_OF_DESCRIPTIONS } from "./flow/programs";
import { OTHER_FORMATS } from "./recognition/registry";

/** Our schemas, each with those that belong inside it. Validation uses them separately, but completion and hover need one tree. */
const nested = once((): ((name: SchemaName) => Schema) => {
  const [tool, result, policy, session] = (["tool", "result", "policy", "session"] as const).map((name) =>
    structuredClone(schemaNamed(name)),
  ) as [Schema, Schema, Schema, Schema];
  const extend = (root: Schema, path: (string | number)[], more: Schema): unknown => {
    const schema = schemaAt(root, path) ?? {};
    return Object.assign(schema, more, {
      description: schema.description,
      ...(more.properties && { properties: { ...schema.properties, ...more.properties } }),
    });
  };
  const labels = {
    [TRUST_ANNOTATIONS]: schemaNamed("trustAnnotations"),
    ifc: schemaNamed("ifc"),
    [PATH_LABELS]: schemaNamed("pathLabels"),
  };
  for (const container of ["annotations", "_meta"])
    extend(tool, [container], { properties: { [ACTION_METADATA]: schemaNamed("actionMetadata") } });
  for (const path of [["_meta"], ["content", 0, "_meta"]]) extend(result, path, { properties: labels });
  const policyV1 = structuredClone(schemaNamed("policyV1"));
  for (const version of [policy, policyV1]) extend(version, ["servers", "", "tools"], { items: tool });
  const program = structuredClone(schemaNamed("program"));
  for (const table of TABLES_OF_DESCRIPTIONS) extend(program, [table, ""], { properties: program.properties });
  extend(policy, ["programs", ""], { properties: program.properties });
  extend(session, ["policy"], { properties: policy.properties, items: { ...policy, defaultSnippets: [] } });
  extend(session, ["steps", 0, "result"], { properties: result.properties });
  const extended: Partial<Record<SchemaName, Schema>> = { tool, result, policy, policyV1, session };
  return (name) => extended[name] ?? schemaNamed(name);
});

/** A schema with those that belong inside it: a tool's includes its labels. */
export function nestedSchema(name: SchemaName): Schema {
  return nested()(name);
}

export function contains(outer: Node, inner: Node): boolean {
  return outer.rootIndex === inner.rootIndex && startsWith(inner.path, outer.path);
}

function subjectsOf(contents: Contents, node: Node): [Node, Schema][] {
  const of = (nodes: Node[], name: SchemaName): [Node, Schema][] => nodes.map((subject) => [subject, nested()(name)]);
  const records = node.ancestry.flatMap((ancestor): [Node, Schema][] => {
    const name = RECORD_SCHEMAS.get(recordTypeOf(ancestor, contents));
    return name ? [[ancestor, nested()(name)]] : [];
  });
  return [
    ...contents.labels.flatMap(({ node: label, form }) =>
      LABEL_SCHEMAS[form] && contains(label, node) ? of([label], LABEL_SCHEMAS[form]) : [],
    ),
    ...records,
    ...contents.toolLists.map(({ node: list }): [Node, Schema] => [
      list,
      list.isList ? { type: "array", items: nested()("tool") } : nested()("tool"),
    ]),
    ...of(
      contents.results.map((result) => result.node),
      "result",
    ),
    // An inline policy follows its own version's schema, so it must be tried before the session that holds it.
    ...contents.policies.map((policy): [Node, Schema] => {
      const schema = nested()(policySchemaOf(policy));
      const inline = policy.parent && schemaAt(nested()("session"), ["policy"]);
      return [policy, inline ? { ...schema, description: inline.description } : schema];
    }),
    ...of(contents.sessions, "session"),
    ...of(contents.configs, "config"),
    ...OTHER_FORMATS.flatMap(({ kind, schema }) =>
      of(
        contents.nodesOf(kind).filter((subject) => contains(subject, node)),
        schema,
      ),
    ),
  ];
}

/** What our schemas say about a place in a document, which may be empty. */
export function schemaFor(node: Node, contents: Contents): Schema | undefined {
  for (const [subject, schema] of subjectsOf(contents, node)) {
    if (contains(subject, node)) return schemaAt(schema, node.path.slice(subject.path.length));
  }
  return undefined;
}
