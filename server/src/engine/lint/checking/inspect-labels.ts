import type { LabelSite } from "../../mcp/definitions/labels";
import { readEvidence, RECORD_SCHEMAS } from "../../mcp/evidence/evidence";
import type { Node } from "../../syntax/document/document";
import { validate } from "../../syntax/validation/validate";
import type { RecordSite, RuleContext } from "../rule";
import type { Collector } from "./collector";
import type { Inspector } from "./inspector";

const LAX_VALUES: unknown[] = [false, "public", "trusted"];

function inspectRecord(record: RecordSite, anchor: Node, context: RuleContext, collector: Collector): void {
  const problems = record.schema ? validate(record.node, record.schema) : [];
  collector.formatProblems(
    problems.map((problem) => ({ ...problem, pinned: true })),
    anchor,
  );
  collector.run("record", anchor, record, context);
}

function inspectLabel(label: LabelSite, context: RuleContext, collector: Collector): void {
  const envelope = label.node.get("evidenceRef");
  const evidence = label.form === "trust" && envelope.object ? readEvidence(envelope, context.files) : undefined;
  const proven = evidence?.match?.canonicalization;
  // Hosts treat a malformed label as private and untrusted. Mending one that has a lax value would loosen it, so no fix to
  // it is safe.
  const vouches = ["sensitive", "untrusted", "confidentiality", "integrity"].some((key) =>
    LAX_VALUES.includes(label.node.get(key).value),
  );
  collector.label(label, (problem) => ({
    ...problem,
    proven: problem.node.name === "canonicalization" ? proven : undefined,
    pinned:
      label.form !== "action" &&
      (vouches || label.form === "paths") &&
      (problem.kind === "type" || problem.kind === "value"),
  }));
  if (!evidence) return;
  const { node, record, type } = evidence;
  const anchor = node.has("ref") ? node.get("ref") : node;
  collector.run("evidence", anchor, evidence, label);
  if (record) inspectRecord({ node: record, schema: RECORD_SCHEMAS.get(type) }, anchor, context, collector);
}

/** Labels outside tool definitions, the evidence that they point at, and records that stand alone. */
export const inspectLabels: Inspector = ({ labels, records }, context, collector) => {
  for (const label of labels) inspectLabel(label, context, collector);
  for (const node of records) inspectRecord({ node, schema: "dataClass" }, node, context, collector);
};
