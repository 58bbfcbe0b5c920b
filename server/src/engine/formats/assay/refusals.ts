import { quote } from "../../base/wording";
import type { Node } from "../../syntax/document/document";
import type { Span } from "../../syntax/document/syntax";
import { subjectOf, typeNames } from "../../syntax/validation/phrases";
import { allowsType, schemaAt } from "../../syntax/validation/schema";
import { type FormatProblem, validate } from "../../syntax/validation/validate";
import { PIN_HASH } from "./identity";
import { isUnderSharedKey, proxySchema } from "./shared-keys";
import { breaksOnByteOrderMark, type YamlQuirk } from "./yaml";

/** What makes Assay refuse to load a policy. */

export interface Refusal {
  kind: YamlQuirk["kind"] | "byte-order mark" | "comment" | "documents" | "control";
  at: Node;
  span: Span;
  /** A sentence without its full stop. */
  why: string;
  wayOut: string;
}

const WORDS: Record<Refusal["kind"], [why: string, wayOut: string]> = {
  tag: ["This value has a custom tag", "Remove the tag, or quote the text."],
  key: ["This key is not a string", "Quote it."],
  fraction: ["This is written as a fraction where a whole number is needed", "Write only digits."],
  huge: ["This integer does not fit 64 bits", "Write a smaller one."],
  surrogate: ["This string escapes half of a surrogate pair, which YAML forbids", "Write the character itself."],
  "byte-order mark": [
    "The file starts with a byte-order mark, which shifts its first line",
    "Save it as UTF-8 without one.",
  ],
  comment: ["Policies are read as YAML, which has no such comments", "Remove the comment."],
  control: ["This is a control character, which YAML forbids", "Remove it, or escape it in double quotes."],
  documents: ["The file holds more than one document", "Keep one policy in each file."],
};

function isRefused({ kind, path }: YamlQuirk, policy: Node): boolean {
  const root = proxySchema();
  const [section] = path;
  const typed = schemaAt(root, path);
  // Assay refuses a YAML tag only in some sections. Elsewhere it ignores the tag, or never reads the value because its key
  // is unknown.
  if (kind === "tag")
    return (
      section !== undefined &&
      (!schemaAt(root, [section]) || ["schemas", "constraints", "tool_classes"].includes(String(section)))
    );
  if (kind === "key") return typed !== undefined || section === "schemas";
  if (kind === "fraction")
    return typed !== undefined && allowsType(typed, "integer") && Number.isInteger(policy.at(path).value);
  return true;
}

export function refusalsOfText(policy: Node, quirks: readonly YamlQuirk[]): Refusal[] {
  const { document } = policy;
  const second = document.syntax[1];
  const control = document.text.search(/[^\P{Cc}\t\n\r\u0085]|[\uFFFE\uFFFF]/u);
  const refusal = (kind: Refusal["kind"], { start, end }: Span, at = policy): Refusal => {
    const [why, wayOut] = WORDS[kind];
    return { kind, at, span: { start, end: Math.min(end, document.lines.lineEndAt(start)) }, why, wayOut };
  };
  return [
    ...(breaksOnByteOrderMark(document) && document.problems.length === 0
      ? [refusal("byte-order mark", { start: 0, end: 1 })]
      : []),
    ...(control >= 0 ? [refusal("control", { start: control, end: control + 1 })] : []),
    ...(second ? [refusal("documents", second)] : []),
    ...(document.format === "yaml" ? [] : document.comments.map((span) => refusal("comment", span))),
    ...quirks
      .filter((quirk) => isRefused(quirk, policy))
      .map(({ kind, span, path }) => refusal(kind, span, policy.at(path))),
  ];
}

/** Includes unknown keys, which Assay 5 drops and Assay 6 refuses. */
export function formatProblemsOf(policy: Node): FormatProblem[] {
  const negations = policy
    .at(["runtime_monitor", "rules"])
    .items()
    .map((rule) => rule.at(["match", "not"]));
  for (const negation of negations) if (negation.object) negations.push(negation.get("not"));
  return [
    ...validate(policy, "assayPolicy"),
    ...negations.filter(({ object }) => object).flatMap((match) => validate(match, "assayMatch")),
  ].map((problem) => ({ ...problem, reader: "Assay" }));
}

/** Something that Assay 5 loads and Assay 6 refuses. */
export interface NewRefusal {
  at: Node;
  /** A sentence without its full stop. */
  why: string;
  problem?: FormatProblem;
}

export function refusalsOfVersion6(policy: Node, problems: readonly FormatProblem[]): NewRefusal[] {
  const signatures = policy.get("signatures");
  const ofShape = problems.flatMap((problem): NewRefusal[] => {
    const { kind, node: at, schema } = problem;
    if (kind === "unknown")
      return at.path.length === 1 && at.name.startsWith("x-")
        ? []
        : [{ at, problem, why: `${quote(at.name)} is not a known key` }];
    return isUnderSharedKey(at)
      ? [{ at, problem, why: `${subjectOf(problem)} must be ${typeNames(schema.type)}` }]
      : [];
  });
  return [...(signatures.object ? [{ at: signatures, why: 'Nothing reads "signatures"' }] : []), ...ofShape];
}

export function malformedHashes(policy: Node): Node[] {
  return policy
    .get("tool_pins")
    .members()
    .flatMap((pin) => [pin.get("schema_hash"), pin.get("meta_hash")])
    .filter(({ string }) => string !== undefined && !PIN_HASH.test(string));
}

export function monitorRuleIds(policy: Node): string[] {
  return policy
    .at(["runtime_monitor", "rules"])
    .items()
    .flatMap((rule) => rule.get("id").string ?? []);
}

/** Assay refuses these only if there is a `runtime_monitor`. */
export function danglingTriggers(policy: Node): Node[] {
  const ids = monitorRuleIds(policy);
  return policy
    .at(["kill_switch", "triggers"])
    .items()
    .map((trigger) => trigger.get("on_rule"))
    .filter(({ string }) => string !== undefined && !ids.includes(string));
}
