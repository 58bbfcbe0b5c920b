import type { JsonObject } from "../../base/json";
import { quote } from "../../base/wording";
import { isSince, STATELESS } from "../../knowledge/protocol";
import type { Node } from "../../syntax/document/document";
import { set } from "../../syntax/edit/operations";
import { misspeltSibling, offeredValues } from "../../syntax/validation/intent";
import { renameTo, sentences } from "../../syntax/validation/phrases";
import { isSafeValue } from "../../syntax/validation/schema";
import type { FormatProblem } from "../../syntax/validation/validate";
import { type Fix, fix, safeFix, type Report, type Rule } from "../rule";

function additions({ node, schema, proven, pinned }: FormatProblem): Fix[] {
  const add = (value: NonNullable<typeof proven>, { safe }: { safe: boolean }): Fix =>
    fix(`Add ${quote(node.name)}: ${quote(value)}`, { safe: safe && !pinned }, set(node, value));
  if (proven !== undefined && proven !== null) return [add(proven, { safe: true })];
  // A placeholder is only a guess, so the fix is unsafe.
  if (schema["x-fill"]) return [add(schema["x-fill"], { safe: false })];
  return offeredValues(schema).flatMap((value) =>
    value === null ? [] : [add(value, { safe: isSafeValue(schema, value) })],
  );
}

/** Reports members that a JSON-RPC response needs, but a saved list or result does not. */
function envelopeGaps(result: Node, revision: string | undefined, cautious: JsonObject): Report[] {
  return Object.entries(cautious)
    .filter(([key]) => result.parent?.has("jsonrpc") && !result.has(key))
    .map(([key, value]) => ({
      at: result,
      message: `This result has no ${quote(key)}, which revision ${revision} requires. Add it; ${quote(value)} promises nothing.`,
      fixes: [safeFix(`Add ${quote(key)}: ${quote(value)}`, set(result.get(key), value))],
    }));
}

export const missingField: Rule = {
  id: "missing-field",
  severity: "error",
  summary: "A required member is absent.",
  doc: `Covers tool definitions, labels, evidenceRef envelopes, records, results, policies and sessions. Files that list tools
without schemas by design, such as MCPB manifests, are not asked for an \`inputSchema\`.

Where the choices are few, each is offered as a fix, and the strictest is safe. A missing \`canonicalization\` is filled
in safely when the record can be found and JCS or CBOR reproduces the digest.`,
  example: {
    bad: `
labelwright: policy/v1
servers:
  mail: {}`,
    good: `
labelwright: policy/v1
servers:
  mail: { trust_labels: false }`,
  },
  checks: {
    result: ({ node, revision }) =>
      isSince(revision, STATELESS) ? envelopeGaps(node, revision, { resultType: "complete" }) : [],
    toolList({ node, tools }, _, { settings }) {
      const revision = tools[0]?.traits.revision ?? settings.revision;
      return node.parent && isSince(revision, STATELESS)
        ? envelopeGaps(node.parent, revision, { resultType: "complete", ttlMs: 0, cacheScope: "private" })
        : [];
    },
    *formatProblem(problem) {
      const { kind, node, schema, owner, pinned } = problem;
      if (kind !== "missing" || !node.parent) return;
      const misspelt = misspeltSibling(node, owner);
      const advice = misspelt
        ? `It has ${quote(misspelt.name)}, which is probably meant.`
        : (schema["x-ifMissing"] ??
          (schema.description && `Add it: ${schema.description.replace(/^./, (letter) => letter.toLowerCase())}`));
      yield {
        at: node.parent,
        message: sentences(`This ${owner.title ?? "object"} has no ${quote(node.name)}.`, advice),
        fixes: misspelt ? [renameTo(misspelt, node.name, owner, pinned)] : additions(problem),
      };
    },
  },
};
