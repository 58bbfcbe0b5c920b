import { memoize } from "../../base/collections";
import { isObject, type Json } from "../../base/json";
import { quote } from "../../base/wording";
import { dialectOf, isSchema } from "../../mcp/json-schema/dialects";
import { keywordFaults } from "../../mcp/json-schema/keyword-faults";
import { danglingReferences } from "../../mcp/json-schema/references";
import { subschemasOf } from "../../mcp/json-schema/subschemas";
import { Node } from "../../syntax/document/document";
import type { AssayVersion } from "../files/settings";
import type { Constraint } from "./normalize";
import { rustPatternError } from "./regex";
import { vacuitiesOf, type Vacuity } from "./vacuous-schemas";

/** Why a schema does not compile. The policy still loads, and the tool's calls are denied. */
export interface CompileFault {
  at: Node;
  /** A clause. */
  why: string;
  /** What `at` was probably meant to be. */
  meant?: string;
}

export interface ToolSchema {
  /** Where the schema is written: under `schemas`, or as the constraint that overwrote it. */
  at: Node;
  /** With the shared definitions copied in. */
  value: Json;
  faults: readonly CompileFault[];
  /** Parts that constrain nothing. Assay 6 denies calls because of them, and Assay 5 does not. */
  vacuities: readonly Vacuity[];
}

function patternFaults(patterns: { at: Node; text: string }[]): CompileFault[] {
  return patterns.flatMap(({ at, text }) => {
    const error = rustPatternError(text);
    return error ? [{ at, why: `${quote(text)} is not a regular expression (${error})` }] : [];
  });
}

function faultsIn(schema: Node): CompileFault[] {
  if (!isSchema(schema.value)) return [{ at: schema, why: `${quote(schema.value)} is not a schema` }];
  const subschemas = subschemasOf(schema);
  const dialect = dialectOf(schema);
  if (!dialect) return [{ at: schema.get("$schema"), why: "this dialect is not known, and is never fetched" }];
  const patterns = subschemas.flatMap(({ node }) => [
    ...node
      .get("pattern")
      .strings()
      .map(({ node: at, text }) => ({ at, text })),
    ...node
      .get("patternProperties")
      .members()
      .map((at) => ({ at, text: at.name })),
  ]);
  return [
    ...keywordFaults(subschemas, dialect).map(({ node, wanted }) => ({
      at: node,
      why: `${quote(node.value)} must be ${wanted}`,
    })),
    ...danglingReferences(subschemas).map(({ at, remote, meant }) => ({
      at,
      meant,
      why: `${quote(at.value)} ${remote ? "is never fetched" : "points at no schema"}`,
    })),
    ...patternFaults(patterns),
  ];
}

function compile(at: Node, written: Json, shared: Node): ToolSchema {
  if (shared.exists && !shared.object)
    return { at, value: written, vacuities: [], faults: [{ at: shared, why: 'the shared "$defs" is not a mapping' }] };
  const own = at.get("$defs");
  const merges = isObject(written) && shared.keys.length > 0 && (own.object || !own.exists);
  const value = merges ? { ...written, $defs: { ...shared.object, ...own.object } } : written;
  const schema = new Node(at.document, at.rootIndex, value, at.parent, at.key);
  const whereWritten = (fault: CompileFault): CompileFault => {
    const [first, name, ...rest] = fault.at.path.slice(at.path.length);
    return first === "$defs" && name !== undefined && !own.has(String(name))
      ? { ...fault, at: shared.at([name, ...rest]) }
      : fault;
  };
  const clashes = own.members().filter(({ name }) => shared.has(name));
  return {
    at,
    value,
    vacuities: vacuitiesOf(schema),
    faults: [
      ...clashes.map((clash) => ({ at: clash, why: `${quote(clash.name)} is also in the shared "$defs"` })),
      ...faultsIn(schema).map(whereWritten),
    ],
  };
}

/** The schema that counts for each tool. */
export const toolSchemasOf = memoize(
  ({ node, constraints }: { node: Node; constraints: Constraint[] }): ReadonlyMap<string, ToolSchema> => {
    const shared = node.at(["schemas", "$defs"]);
    const written = node
      .get("schemas")
      .members()
      .filter(({ name }) => name !== "$defs");
    return new Map<string, ToolSchema>([
      ...written.map((at) => [at.name, compile(at, at.value ?? null, shared)] as const),
      ...constraints.map(({ node: at, tool, schema, patterns }) => {
        const inherited = compile(at, {}, shared).faults;
        const faults = patternFaults(patterns.map((pattern) => ({ at: pattern, text: pattern.string ?? "" })));
        return [tool, { at, value: schema, vacuities: [], faults: [...inherited, ...faults] }] as const;
      }),
    ]);
  },
);

/** The first reason why the simulated Assay denies every call that has this schema. */
export function faultOf(
  { faults, vacuities }: ToolSchema,
  { version }: { version: AssayVersion },
): CompileFault | undefined {
  return faults[0] ?? (version === 6 ? vacuities[0] : undefined);
}
