import type { ErrorObject } from "ajv";
import { type Json, parsePointer } from "../../base/json";
import type { Node } from "../document/document";
import { memberSchema, type Schema, schemaAt, type SchemaName } from "./schema";
import { schemas, validators } from "./validators.generated";

/** One way in which a value departs from our schemas. Rules turn these into words. */
export interface FormatProblem {
  kind: "missing" | "type" | "value" | "unknown";
  keyword: string;
  /** The member at fault. It is absent if `kind` is "missing". */
  node: Node;
  /** The member's schema; empty for an unknown key. */
  schema: Schema;
  /** The schema of the object or list that holds it. */
  owner: Schema;
  /** The right value, if the rest of the file determines it, as a digest does its canonicalization. */
  proven?: Json;
  /** True if no fix is safe, because an edit would change a digest or let a lax claim take effect. */
  pinned?: boolean;
  /** The system that reads the file, such as Assay. Absent if MCP hosts in general read it. */
  reader?: string;
}

const MOST_PROBLEMS = 10_000;

const KINDS: Record<string, FormatProblem["kind"]> = {
  required: "missing",
  dependentRequired: "missing",
  type: "type",
  additionalProperties: "unknown",
};

function toProblem(
  subject: Node,
  root: Schema,
  { keyword, instancePath, params, schemaPath }: ErrorObject,
): FormatProblem {
  const member = (params.missingProperty ?? params.additionalProperty) as string | undefined;
  const node = subject.at([...parsePointer(instancePath), ...(member === undefined ? [] : [member])]);
  const path = node.path.slice(subject.path.length);
  const owner = (path.length > 0 && schemaAt(root, path.slice(0, -1))) || {};
  const schema = (path.length > 0 ? memberSchema(owner, node.key) : root) ?? {};
  const forbidden = keyword === "not" && schemaPath.includes("/then/") ? memberSchema(owner.then, node.key) : undefined;
  return { kind: KINDS[keyword] ?? "value", keyword, node, schema: forbidden ?? schema, owner };
}

/** Reports at most one problem for each member. `optional` lists top-level members that may be absent. */
export function validate(subject: Node, name: SchemaName, optional: readonly string[] = []): FormatProblem[] {
  const validator = validators[name];
  if (validator(subject.value)) return [];
  const problems = new Map<string, FormatProblem>();
  for (const error of (validator.errors ?? []).slice(0, MOST_PROBLEMS)) {
    const excused = error.instancePath === "" && optional.includes(error.params.missingProperty as string);
    if (error.keyword === "if" || excused) continue;
    const problem = toProblem(subject, schemas[name], error);
    if (problem.kind === "type" || !problems.has(problem.node.id)) problems.set(problem.node.id, problem);
  }
  return [...problems.values()];
}

export function schemaNamed(name: SchemaName): Schema {
  return schemas[name];
}
