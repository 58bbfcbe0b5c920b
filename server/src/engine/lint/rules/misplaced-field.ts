import isEqual from "fast-deep-equal";
import type { Path } from "../../base/json";
import { bareSpelling } from "../../base/spelling";
import { quote, series } from "../../base/wording";
import { TRUST_ANNOTATIONS } from "../../knowledge/namespaces";
import { HINT_DEFAULTS } from "../../knowledge/protocol";
import { blocksOf, metaOf } from "../../mcp/definitions/results";
import { isSafeThroughout } from "../../mcp/definitions/tightening";
import { isStrayProperty } from "../../mcp/json-schema/dialects";
import type { Node } from "../../syntax/document/document";
import { isVacant, move, remove, set } from "../../syntax/edit/operations";
import { schemaAt, type SchemaName } from "../../syntax/validation/schema";
import { schemaNamed } from "../../syntax/validation/validate";
import { type Fix, fix, unsafeFix, type Report, type Rule } from "../rule";

const HINTS = HINT_DEFAULTS.map(({ hint }) => hint);
const OFF_THE_WIRE =
  'A data class belongs in a data-class.v1 record, which evidenceRef points at; on the wire, say only "sensitive": true.';
const OF_A_TOOL = "It describes the tool, so it belongs in the action metadata of the tool's definition.";

/** Keys that belong somewhere other than a trust annotation, by their bare spelling. */
const NOT_IN_TRUST: [keys: string[], advice: string][] = [
  [["requiresreview", "outcome", "inputmetadata", "returnmetadata", "destination", "undo", "cost"], OF_A_TOOL],
  [
    ["class", "dataclass", "dataclasses", "classification", "dataclassification", "sensitivity", "regulatory"],
    OFF_THE_WIRE,
  ],
  [
    ["integrity", "confidentiality"],
    'It belongs in _meta.ifc or an ifc.fides.v1 record; here, say "untrusted" and "sensitive".',
  ],
  [["digest", "canonicalization"], 'It belongs inside "evidenceRef".'],
  [["maliciousactivityhint", "attribution"], "The draft has no successor for it yet."],
  [["openworldhint", "trusted"], 'Say "untrusted": true or false instead.'],
];

/** Members of action metadata, by where they get written and where they belong. */
const IN_ACTION: [from: Path, to: Path][] = [
  [["destination"], ["inputMetadata", "destination"]],
  [["source"], ["returnMetadata", "source"]],
  [
    ["returnMetadata", "destination"],
    ["inputMetadata", "destination"],
  ],
  [
    ["inputMetadata", "source"],
    ["returnMetadata", "source"],
  ],
  [["inputMetadata", "outcome"], ["outcome"]],
  [["inputMetadata", "requiresReview"], ["requiresReview"]],
];

function belongsIn(node: Node, root: Node, to: Path, schema: SchemaName, where: string): Report {
  const target = root.at(to);
  const safe = isSafeThroughout(node, schemaAt(schemaNamed(schema), to));
  return {
    at: node,
    part: "key",
    message: `Hosts do not look for ${quote(node.name)} here. It belongs ${where}.`,
    fixes: [isVacant(target) && fix(`Move it ${where.replace(/^in /, "to ")}`, { safe }, ...move(node, target))],
  };
}

/** Hints in an object that was wrapped once too often, or that slipped inside the schema's brackets. */
function buriedHints(holder: Node, annotations: Node): Report[] {
  const lost = HINTS.filter((hint) => holder.has(hint) && !annotations.has(hint));
  if (lost.length === 0) return [];
  const canMove = holder.keys.every((key) => isVacant(annotations.get(key)));
  const moves = holder.members().map(({ name, value = null }) => set(annotations.get(name), value));
  return [
    {
      at: holder,
      part: "key",
      message: `Hosts do not look for ${series(lost.map(quote))} here, so the defaults apply. Hints belong directly in the tool's "annotations".`,
      fixes: [canMove && unsafeFix('Move them to "annotations"', ...moves, remove(holder))],
    },
  ];
}

function inTrustAnnotation(node: Node): Report[] {
  const advice = NOT_IN_TRUST.find(([keys]) => keys.includes(bareSpelling(node.name)))?.[1];
  if (!advice) return [];
  const sensitive = node.sibling("sensitive");
  const restricts = advice === OFF_THE_WIRE && node.value !== "public" && !sensitive.exists;
  const removal: Fix = restricts
    ? unsafeFix('Replace with "sensitive": true', set(sensitive, true), remove(node))
    : unsafeFix(`Remove ${quote(node.name)}`, remove(node));
  return [
    {
      at: node,
      part: "key",
      message: `A trust annotation has no ${quote(node.name)}, so hosts ignore it. ${advice}`,
      fixes: [removal],
    },
  ];
}

export const misplacedField: Rule = {
  id: "misplaced-field",
  severity: "warning",
  summary: "A known member stands in the wrong object.",
  doc: `\`requiresReview\` belongs in action metadata, a data class in the record that an \`evidenceRef\` points to, \`destination\` in \`inputMetadata\`,
hints directly in \`annotations\`, and a description on the tool itself. Anywhere else they are silently ignored.`,
  example: {
    bad: `
_meta:
  io.modelcontextprotocol/trust-annotations: { sensitive: true, dataClass: personal }`,
    good: `
_meta:
  io.modelcontextprotocol/trust-annotations: { sensitive: true }`,
  },
  replacesFormatProblem: true,
  checks: {
    *label({ form, node }) {
      if (form === "trust") yield* node.members().flatMap(inTrustAnnotation);
      if (form !== "action") return;
      for (const [from, to] of IN_ACTION.filter(([from]) => node.at(from).exists)) {
        yield belongsIn(
          node.at(from),
          node,
          to,
          "actionMetadata",
          to.length > 1 ? `in ${quote(String(to[0]))}` : "one level up",
        );
      }
      for (const stray of ["sensitivity", "sensitive", "untrusted"]
        .map((key) => node.get(key))
        .filter(({ exists }) => exists)) {
        yield {
          at: stray,
          part: "key",
          message: `Hosts do not look for ${quote(stray.name)} here. Describe results in "returnMetadata", by their "source" and "sensitivity".`,
        };
      }
    },
    *result({ node: result }) {
      for (const meta of [result, ...blocksOf(result)].map(metaOf)) {
        const strays = meta
          .members()
          .filter(
            (member) =>
              ((member.name === "sensitive" || member.name === "untrusted") && typeof member.value === "boolean") ||
              (member.name === "evidenceRef" && member.has("digest")),
          );
        const label = meta.get(TRUST_ANNOTATIONS);
        for (const stray of strays.filter(({ name }) => !label.has(name)))
          yield belongsIn(stray, label, [stray.name], "trustAnnotations", `in ${quote(TRUST_ANNOTATIONS)}`);
      }
    },
    *tool({ node, annotations, inputSchema, actionMetadata, traits }) {
      for (const stray of inputSchema.members().filter(isStrayProperty)) {
        const target = inputSchema.at(["properties", stray.name]);
        const message = `${quote(stray.name)} is not a JSON Schema keyword, so the model is not told of this argument. It belongs in "properties".`;
        yield {
          at: stray,
          part: "key",
          message,
          fixes: [isVacant(target) && unsafeFix('Move it to "properties"', ...move(stray, target))],
        };
      }
      for (const hint of HINTS.filter((key) => node.has(key) && !annotations.has(key) && !traits.summary))
        yield belongsIn(node.get(hint), node, ["annotations", hint], "tool", 'in "annotations"');
      for (const holder of [annotations.get("annotations"), annotations.get("hints"), inputSchema.get("annotations")])
        yield* buriedHints(holder, annotations);
      for (const stray of ["name", "description", "inputSchema", "outputSchema", "icons", "_meta"]
        .map((key) => annotations.get(key))
        .filter(({ exists }) => exists)) {
        const repeats = isEqual(stray.value, node.get(stray.name).value);
        const message = `"annotations" has no ${quote(stray.name)}, so clients drop it. It belongs on the tool itself${repeats ? ", which already has it" : ""}.`;
        const remedy = node.has(stray.name)
          ? fix(`Remove ${quote(stray.name)}`, { safe: repeats }, remove(stray))
          : unsafeFix("Move it to the tool", ...move(stray, node.get(stray.name)));
        yield { at: stray, part: "key", message, fixes: [remedy] };
      }
      for (const stray of [annotations.get("requiresReview"), node.get("requiresReview")].filter(
        ({ exists, name }) => exists && !actionMetadata.has(name),
      )) {
        yield belongsIn(stray, actionMetadata, [stray.name], "actionMetadata", "in the action metadata");
      }
    },
  },
};
