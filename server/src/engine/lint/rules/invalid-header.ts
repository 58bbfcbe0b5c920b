import { asList } from "../../base/json";
import { wordsOf } from "../../base/spelling";
import { quote } from "../../base/wording";
import { isBefore, STATELESS } from "../../knowledge/protocol";
import verbs from "../../knowledge/verbs.json";
import { nontrivialSchemasOf, type Subschema } from "../../mcp/json-schema/subschemas";
import { remove } from "../../syntax/edit/operations";
import { unsafeFix, type Rule } from "../rule";

const KEYWORD = "x-mcp-header";
const HTTP_TOKEN = /^[!#$%&'*+.^_`|~0-9A-Za-z-]+$/;

function detourTo({ keyword, outer }: Subschema): string | undefined {
  return outer && (keyword === "properties" ? detourTo(outer) : keyword);
}

function faultOf(subschema: Subschema, taken: Map<string, string>): string | undefined {
  const { node, outer } = subschema;
  const header = node.get(KEYWORD);
  const types = asList(node.get("type").value).filter((type) => type !== "null");
  const detour = detourTo(subschema);
  const other = taken.get(header.string?.toLowerCase() ?? "");
  if (!HTTP_TOKEN.test(header.string ?? ""))
    return `is ${quote(header.value)}, but must be a header name: letters, digits and hyphens, with no spaces`;
  if (!outer) return "is on the schema's root, but must be on a property";
  if (detour) return `is under ${quote(detour)}, but must be reached through "properties" alone`;
  if (types.length === 0 || !types.every((type) => type === "string" || type === "integer" || type === "boolean")) {
    return `is on ${types.length === 0 ? "a property with no type" : `a property of type ${quote(node.get("type").value)}`}, but must be on a string, integer or boolean`;
  }
  return other === undefined
    ? undefined
    : `is ${quote(header.value)}, which ${quote(other)} already has; header names ignore case`;
}

function isSecret(name: string): boolean {
  const words = wordsOf(name.replace(/api[_-]?key/i, "apikey"));
  return (
    verbs.secretArguments.includes(words.at(-1) ?? "") &&
    !words.some((word) => ["page", "next", "continuation", "cursor"].includes(word))
  );
}

export const invalidHeader: Rule = {
  id: "invalid-header",
  severity: "error",
  summary: "An `x-mcp-header` breaks the rules for mirroring an argument into a header.",
  doc: `Its value must be an HTTP token, unique within the tool whatever its case, on a string, integer or boolean that is reached
through \`properties\` alone. Streamable HTTP clients must drop a tool that breaks this. Mirroring a secret is a warning,
because proxies log headers. Revisions before 2026-07-28 have no such keyword, and are not checked.`,
  example: {
    bad: `
name: query
inputSchema: { type: object, properties: { region: { type: string, x-mcp-header: Cloud Region } } }`,
    good: `
name: query
inputSchema: { type: object, properties: { region: { type: string, x-mcp-header: Cloud-Region } } }`,
  },
  checks: {
    *tool(tool) {
      const taken = new Map<string, string>();
      for (const subschema of isBefore(tool.traits.revision, STATELESS) ? [] : nontrivialSchemasOf(tool).input) {
        if (subschema.node.object?.[KEYWORD] === undefined) continue;
        const at = subschema.node.get(KEYWORD);
        const { name } = subschema.node;
        const fault = faultOf(subschema, taken);
        const fixes = [unsafeFix(`Remove ${quote(KEYWORD)}`, remove(at))];
        if (fault)
          yield {
            at,
            message: `${quote(KEYWORD)} ${fault}. Streamable HTTP clients must drop the whole tool over it.`,
            fixes,
          };
        else {
          taken.set(at.string?.toLowerCase() ?? "", name);
          if (isSecret(name))
            yield {
              at,
              severity: "warning",
              message: `${quote(name)} looks secret or personal, and proxies log headers. Do not mirror it.`,
              fixes,
            };
        }
      }
    },
  },
};
