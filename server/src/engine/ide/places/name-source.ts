import { unique } from "../../base/collections";
import { type Json, toPointer } from "../../base/json";
import type { Files } from "../../formats/files/files";
import { serverNamesOf } from "../../formats/files/neighbours";
import type { Tool } from "../../mcp/definitions/tool";
import { toRef } from "../../monitor/tool-ref";
import type { Node } from "../../syntax/document/document";
import type { StringNode } from "../../syntax/document/string-node";
import type { Schema } from "../../syntax/validation/schema";
import type { Slot } from "./slot";
import type { Surroundings } from "./surroundings";

/** Something from the workspace that can be written in a slot. */
export interface Name {
  value: Json;
  about?: string;
  /** For a key: what its value must be. */
  schema?: Schema;
  /** For a value that is likely to be continued: the offset in it at which to leave the cursor. */
  cursor?: number;
}

export type Source = (slot: Slot, around: Surroundings) => Name[];

/** By a glob over the slot's keys, without list indexes. For a key, those are the keys of its object. */
export type Sources = Record<Slot["role"], [glob: string, Source][]>;

export const named = (values: Iterable<string>): Name[] => unique(values).map((value) => ({ value }));
export const describeTool = ({ name = "", description }: Tool): Name => ({ value: name, about: description });
export const textsOf = (strings: readonly StringNode[] = []): Name[] => named(strings.map(({ text }) => text));

export function argumentsOf(tools: readonly Tool[], write = (name: string): string => name): Name[] {
  return tools
    .flatMap((tool) => tool.arguments)
    .map(({ name, schema }) => ({
      value: write(name),
      about: schema.get("description").string,
      schema: { type: schema.get("type").strings()[0]?.text },
    }));
}

/** The values that a user's JSON Schema allows, if they are few. */
export function valuesAllowedBy(schema: Node): Name[] {
  if (schema.get("type").value === "boolean") return [{ value: true }, { value: false }];
  return schema
    .get("enum")
    .items()
    .map(({ value = null }) => ({ value }));
}

export const argumentNames: Source = ({ node }, around) => argumentsOf(around.definitionsAt(node));
export const pointers: Source = ({ node }, around) =>
  argumentsOf(around.definitionsAt(node), (name) => toPointer([name]));

/** Every tool in the workspace, under the name that its manifest suggests for its server. */
export function refsAround({ document }: Node, files: Files): Name[] {
  return files
    .around(document, "tools")
    .flatMap((manifest) =>
      manifest.toolLists
        .flatMap(({ tools }) => tools)
        .map((tool) => ({ value: toRef(serverNamesOf(manifest)[0] ?? "", tool.subject), about: tool.description })),
    );
}
