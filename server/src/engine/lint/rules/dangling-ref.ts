import { didYouMean, quote } from "../../base/wording";
import { type DanglingReference, danglingReferences } from "../../mcp/json-schema/references";
import { schemasOf } from "../../mcp/json-schema/subschemas";
import { set } from "../../syntax/edit/operations";
import { unsafeFix, type Report, type Rule } from "../rule";

function report({ at, remote, meant }: DanglingReference): Report {
  if (remote)
    return {
      at,
      severity: "warning",
      message: `${quote(at.value)} is on the network, and clients must not fetch it, so they cannot use this schema. Copy it into "$defs".`,
    };
  const message = `${quote(at.value)} points at no schema, so a client that compiles this one fails. ${didYouMean(meant, 'Add the definition under "$defs", or write it in place.')}`;
  return { at, message, fixes: [meant !== undefined && unsafeFix(`Change to ${quote(meant)}`, set(at, meant))] };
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
  checks: { tool: (tool) => Object.values(schemasOf(tool)).flatMap(danglingReferences).map(report) },
};
