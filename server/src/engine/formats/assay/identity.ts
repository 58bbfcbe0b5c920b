import { canonicalText, sha256 } from "../../base/hash";
import { isObject, type Json } from "../../base/json";
import type { Tool } from "../../mcp/definitions/tool";
import { digestOf, JCS } from "../../mcp/evidence/digest";
import type { Node } from "../../syntax/document/document";

/** The label of a proxy that was started without `--label`. */
export const DEFAULT_LABEL = "default-mcp-server";

export const PIN_HASH = /^[0-9a-f]{64}$/;

export type Pin = Record<"server_id" | "tool_name" | "schema_hash" | "meta_hash", string>;

function schemaOf({ node }: Tool): Json | undefined {
  return node.get(node.has("inputSchema") ? "inputSchema" : "input_schema").value;
}

/** Rust's trim, which removes U+0085 and keeps U+FEFF. */
function trimmed(text: string): string {
  return text.replace(/^\p{White_Space}+|(?<!\p{White_Space})\p{White_Space}+$/gu, "");
}

/** Absent if the schema has no canonical form, so that no server can have sent it. */
export function pinOf(tool: Tool, server: string): Pin | undefined {
  const schema = canonicalText(schemaOf(tool) ?? null);
  return schema === undefined
    ? undefined
    : {
        server_id: server,
        tool_name: tool.name ?? "",
        schema_hash: sha256(schema).toString("hex"),
        meta_hash: sha256(tool.description).toString("hex"),
      };
}

/** The members of a written pin that differ from a definition's. */
export function driftOf(pin: Node, tool: Tool, server: string): Node[] {
  const actual = pinOf(tool, server);
  return actual
    ? Object.entries(actual).flatMap(([key, value]) => (pin.get(key).value === value ? [] : [pin.get(key)]))
    : [pin.get("schema_hash")];
}

/** The `tool_definition_digest`, if Assay gives the definition one. */
export function definitionDigest(tool: Tool, server: string): string | undefined {
  const { name = "" } = tool;
  const schema = schemaOf(tool);
  if (trimmed(name) === "" || (schema !== undefined && !isObject(schema))) return undefined;
  const members = Object.entries({
    name,
    description: trimmed(tool.description),
    input_schema: schema,
    server_id: trimmed(server),
  });
  const covered = Object.fromEntries(members.filter(([, value]) => value)) as Json;
  return canonicalText(covered) === undefined ? undefined : digestOf(covered, JCS);
}
