import type { Json, JsonObject } from "../../base/json";
import { quote } from "../../base/wording";
import { isRecord, recordTypeOf } from "../../formats/files/records";
import { contains } from "../../formats/schema-map";
import { DATA_CLASS_SCHEME, FIDES_SCHEME, TRUST_ANNOTATIONS } from "../../knowledge/namespaces";
import { type Canonicalization, CANONICALIZATIONS, digestOf } from "../../mcp/evidence/digest";
import { type Evidence, readEvidence } from "../../mcp/evidence/evidence";
import { unfaithfulValues } from "../../mcp/evidence/faithfulness";
import { fidesRecordOf, followLabel } from "../../mcp/evidence/remake";
import type { Node } from "../../syntax/document/document";
import { isVacant, set } from "../../syntax/edit/operations";
import type { Surroundings } from "../places/surroundings";
import { type Action, edit } from "./action";

interface Candidate {
  name: string;
  value: Json;
  type: string;
  ref?: string;
}

function envelope({ value, type, ref }: Candidate, canonicalization: Canonicalization): JsonObject {
  return { type, canonicalization, digest: digestOf(value, canonicalization), ...(ref !== undefined && { ref }) };
}

function candidateOf(record: Node, { contents }: Surroundings): Candidate[] {
  if (!isRecord(record, contents) || unfaithfulValues(record, undefined).length > 0) return [];
  const ref = !record.parent ? record.document.name : record.name === "record" ? undefined : record.name;
  return [
    {
      name: ref === undefined ? "the record" : quote(ref),
      value: record.value ?? null,
      type: recordTypeOf(record, contents) ?? "custom.v1",
      ref,
    },
  ];
}

function offers(
  candidates: Candidate[],
  make: (title: string, evidenceRef: JsonObject, candidate: Candidate) => Action,
): Action[] {
  return candidates.flatMap((candidate) =>
    CANONICALIZATIONS.map((name) =>
      make(`Make an evidenceRef for ${candidate.name} (${name})`, envelope(candidate, name), candidate),
    ),
  );
}

function forLabel(label: Node, around: Surroundings): Action[] {
  const enclosing = label.ancestry.map((ancestor) => ancestor.get("record")).find(({ object }) => object);
  const listed = around.sessionAt(label)?.node.get("records").members() ?? [];
  const records = [...listed, ...(enclosing ? [enclosing] : [])].flatMap((record) => candidateOf(record, around));
  // A label inside a record is checked against that record, so an evidenceRef for a FIDES record would never verify
  // there.
  const candidates = enclosing
    ? records
    : [...records, { name: "the matching FIDES record", value: fidesRecordOf(label), type: FIDES_SCHEME }];
  return offers(candidates, (title, evidenceRef) => edit(title, label, set(label.get("evidenceRef"), evidenceRef)));
}

function forRecord(record: Node, around: Surroundings): Action[] {
  const { parent, document } = record;
  const candidates = candidateOf(record, around);
  if (!parent) {
    const newFile = document.path.replace(/(\.\w+)?$/, ".label.json");
    const sensitive = candidates[0]?.type !== DATA_CLASS_SCHEME || record.get("class").value !== "public";
    return offers(candidates, (title, evidenceRef) => ({
      type: "create",
      title,
      newFile,
      data: { _meta: { [TRUST_ANNOTATIONS]: { ...(sensitive && { sensitive }), evidenceRef } } },
    }));
  }
  const labels = around.contents.labels
    .filter(({ form, node }) => form === "trust" && (record.name !== "record" || contains(parent, node)))
    .map(({ node }) => node);
  const target = [
    ...labels,
    ...(record.name === "record" && labels.length === 0 ? [parent.at(["_meta", TRUST_ANNOTATIONS])] : []),
  ]
    .map((label) => label.get("evidenceRef"))
    .find(isVacant);
  return target ? offers(candidates, (title, evidenceRef) => edit(title, record, set(target, evidenceRef))) : [];
}

function recompute({ node, record, match, named, verdict, unfaithful }: Evidence): Action[] {
  const value = record ? record.value : match?.value;
  if (value === undefined || unfaithful.length > 0) return [];
  return CANONICALIZATIONS.filter((name) => name !== named || verdict !== "verified").map((name) =>
    edit(
      `Recompute the digest under ${name}`,
      node,
      set(node.get("canonicalization"), name),
      set(node.get("digest"), digestOf(value, name)),
    ),
  );
}

/** An evidenceRef with no record to recompute from can still be made anew, for any record at hand. */
function forExisting(label: Node, around: Surroundings): Action[] {
  const evidence = readEvidence(label.get("evidenceRef"), around.files);
  const following = followLabel(evidence);
  const recomputed = recompute(evidence);
  return [
    ...(following ? [edit(following.title, label, ...following.operations)] : []),
    ...(recomputed.length > 0 ? recomputed : forLabel(label, around)),
  ];
}

export function makeEvidence(node: Node, around: Surroundings): Action[] {
  const label = around.contents.labels.find((site) => site.form === "trust" && contains(site.node, node))?.node;
  const existing = label?.get("evidenceRef");
  if (label && existing)
    return existing.object ? forExisting(label, around) : isVacant(existing) ? forLabel(label, around) : [];
  const record = node.ancestry.find((ancestor) => isRecord(ancestor, around.contents));
  return record ? forRecord(record, around) : [];
}
