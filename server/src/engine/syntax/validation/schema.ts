import isEqual from "fast-deep-equal";
import { asList, type Json, type Key, type Path } from "../../base/json";

export type SchemaName =
  | "tool"
  | "actionMetadata"
  | "trustAnnotations"
  | "evidenceRef"
  | "ifc"
  | "pathLabels"
  | "dataClass"
  | "lineage"
  | "result"
  | "policy"
  | "policyV1"
  | "program"
  | "session"
  | "config"
  | "assayPolicy"
  | "assayMatch"
  | "agentManifest"
  | "decisionEvent";

/** A snippet that completion offers, such as a whole policy entry. Its strings use snippet syntax. */
export interface Block {
  label: string;
  description?: string;
  body: Json;
  /** The member that must be filled with a name from the workspace. If there is no such name, the snippet is not offered. */
  needs?: string;
  /** Whether the snippet's key must be a name from the workspace. It is then never offered with a made-up key. */
  needsKey?: boolean;
  /** Whether the snippet declares its tool read-only. Only a tool that reads may then be filled in. */
  onlyReads?: boolean;
}

/** The keywords of schemas/ that messages and fixes draw on. docs/development.md explains our own. */
export interface Schema {
  title?: string;
  description?: string;
  type?: string | string[];
  enum?: Json[];
  examples?: Json[];
  default?: Json;
  minimum?: number;
  maximum?: number;
  maxLength?: number;
  maxItems?: number;
  patternProperties?: Record<string, unknown>;
  required?: string[];
  properties?: Record<string, Schema>;
  additionalProperties?: Schema | false;
  items?: Schema;
  then?: Schema;
  enumDescriptions?: string[];
  defaultSnippets?: Block[];
  patternErrorMessage?: string;
  "x-ifMissing"?: string;
  "x-ifInvalid"?: string;
  "x-fill"?: Json;
  "x-safe"?: true | Json[];
  "x-aliases"?: string[];
  "x-unknown"?: "misspelt" | "note" | "warn";
}

export function memberSchema(schema: Schema | undefined, key: Key): Schema | undefined {
  if (typeof key === "number") return schema?.items;
  if (schema?.properties && Object.hasOwn(schema.properties, key)) return schema.properties[key];
  return schema?.additionalProperties || undefined;
}

export function schemaAt(schema: Schema, path: Path): Schema | undefined {
  return path.reduce<Schema | undefined>(memberSchema, schema);
}

/** Whether writing this value keeps the meaning or tightens it. */
export function isSafeValue(schema: Schema, value: Json | undefined): boolean {
  const safe = schema["x-safe"];
  return safe === true || (safe?.some((candidate) => isEqual(candidate, value)) ?? false);
}

export function typeOf(value: Json | undefined): string {
  if (value === null) return "null";
  return Array.isArray(value) ? "array" : typeof value;
}

export function allowsType(schema: Schema, type: string): boolean {
  return asList(schema.type).includes(type);
}

/** Every value that the schema allows, if they are few. */
export function closedValues(schema: Schema): Json[] {
  return schema.enum ?? schema.then?.enum ?? (schema.type === "boolean" ? [true, false] : []);
}

export function describeValue(schema: Schema, value: Json | undefined): string | undefined {
  const { enum: values, enumDescriptions } = schema.enum ? schema : (schema.then ?? {});
  return value === undefined ? undefined : enumDescriptions?.[values?.indexOf(value) ?? -1];
}

/** The words that the schema knows, whether or not it allows others. */
export function knownWords(schema: Schema): string[] {
  return [...closedValues(schema), ...(schema.examples ?? [])].filter((value) => typeof value === "string");
}
