import { quote } from "../../base/wording";
import { DICTATED_META_KEYS, isBefore, NAMES_AND_DIALECTS } from "../../knowledge/protocol";
import { labelAt } from "../../mcp/definitions/labels";
import { blocksOf, metaOf } from "../../mcp/definitions/results";
import type { Node } from "../../syntax/document/document";
import type { Report, Rule } from "../rule";

const LABEL = /^[A-Za-z]([A-Za-z0-9-]*[A-Za-z0-9])?$/;
const NAME = /^([A-Za-z0-9]([A-Za-z0-9._-]*[A-Za-z0-9])?)?$/;
const OFFICIAL_PREFIX = "io.modelcontextprotocol";

function judge(key: string, revision: string | undefined): Omit<Report, "at"> | undefined {
  const slash = key.indexOf("/");
  const prefix = key.slice(0, Math.max(slash, 0));
  const labels = slash < 0 ? [] : prefix.split(".");
  const name = key.slice(slash + 1);
  const badLabel = labels.find((label) => !LABEL.test(label));
  const invalid = `${quote(key)} is not a valid _meta key, so a strict peer may refuse the message.`;
  if (badLabel !== undefined)
    return {
      message: `${invalid} Each label of its prefix, unlike ${quote(badLabel)}, must start with a letter, end with a letter or digit, and have only hyphens besides.`,
    };
  if (!NAME.test(name))
    return {
      message: `${invalid} Its name, ${quote(name)}, must start and end with a letter or digit, and have only "-", "_" and "." besides.`,
    };

  const telling = isBefore(revision, NAMES_AND_DIALECTS) ? labels.slice(0, -1) : labels.slice(1, 2);
  if (prefix === OFFICIAL_PREFIX || !telling.some((label) => label === "mcp" || label === "modelcontextprotocol"))
    return undefined;
  return {
    severity: "warning",
    message: `The prefix of ${quote(key)} is reserved for MCP itself, which may give the key another meaning. Use your own domain, reversed: "com.example/${name}".`,
  };
}

function keysOf(meta: Node, revision: string | undefined): Report[] {
  return meta.members().flatMap((member) => {
    const judged = DICTATED_META_KEYS.test(member.name) || labelAt(member) ? undefined : judge(member.name, revision);
    return judged ? [{ at: member, part: "key", ...judged }] : [];
  });
}

export const invalidMetaKey: Rule = {
  id: "invalid-meta-key",
  severity: "error",
  summary: "A `_meta` key breaks MCP's grammar, or takes a reserved prefix.",
  doc: `A key is an optional prefix of dot-separated labels and a slash, then a name. A prefix whose second label is \`mcp\` or
\`modelcontextprotocol\` is reserved (before 2025-11-25: any label but the last), and using one is a warning.

Keys under \`io.modelcontextprotocol/\` pass, since official extensions add to them. So do FastMCP's \`_fastmcp\` and OpenAI's
\`openai/toolInvocation/…\`, which an author cannot change.`,
  example: {
    bad: `
name: ping
inputSchema: { type: object }
_meta: { "@acme/cost center": ops }`,
    good: `
name: ping
inputSchema: { type: object }
_meta: { com.acme/cost-center: ops }`,
  },
  checks: {
    tool: ({ node, traits }) => keysOf(node.get("_meta"), traits.revision),
    result: ({ node, revision }) => [node, ...blocksOf(node)].flatMap((holder) => keysOf(metaOf(holder), revision)),
  },
};
