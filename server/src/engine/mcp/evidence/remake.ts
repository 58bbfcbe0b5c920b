import isEqual from "fast-deep-equal";
import { isObject, type JsonObject } from "../../base/json";
import { quote } from "../../base/wording";
import { DATA_CLASS_SCHEME, FIDES_SCHEME } from "../../knowledge/namespaces";
import type { Node } from "../../syntax/document/document";
import { type Fix, type Operation, set } from "../../syntax/edit/operations";
import { digestOf, JCS } from "./digest";
import type { Evidence } from "./evidence";
import { intendedCanonicalization } from "./recompute";

/** Fixes that update an evidenceRef after its label was changed on purpose. None is safe, since it may be the label that is wrong. */

/** The `ifc.fides.v1` record that agrees with a label's `untrusted` and `sensitive`. An absent one gives the strict value. */
export function fidesRecordOf(label: Node): JsonObject {
  return {
    integrity: label.get("untrusted").value === false ? "trusted" : "untrusted",
    confidentiality: label.get("sensitive").value === false ? "public" : "private",
  };
}

/** The members that the record needs, to agree with the label's booleans. */
function agreeingMembers({ node, type }: Evidence, record: JsonObject): JsonObject {
  const sensitive = node.sibling("sensitive").value;
  const untrusted = node.sibling("untrusted").value;
  if (type === FIDES_SCHEME)
    return {
      ...(typeof untrusted === "boolean" && { integrity: untrusted ? "untrusted" : "trusted" }),
      ...(typeof sensitive === "boolean" && { confidentiality: sensitive ? "private" : "public" }),
    };
  const disagrees = type === DATA_CLASS_SCHEME && sensitive === (record.class === "public");
  return disagrees ? { class: sensitive ? "confidential" : "public" } : {};
}

function unsafeFix(title: string, operations: Operation[]): Fix {
  return { title, safe: false, operations };
}

/** Changes the record and its digest to agree with the label. A record in another file is left alone. */
export function followLabel(evidence: Evidence): Fix | undefined {
  const { node, record, match, unfaithful } = evidence;
  const canonicalization = intendedCanonicalization(evidence);
  const old = record ? record.value : match?.value;
  if (!canonicalization || !isObject(old) || unfaithful.length > 0) return undefined;
  if (record && record.document !== node.document) return undefined;
  const members = agreeingMembers(evidence, old);
  const remade = { ...old, ...members };
  if (isEqual(remade, old)) return undefined;
  const newDigest = set(node.get("digest"), digestOf(remade, canonicalization));
  if (!record) return unsafeFix(`Remake the evidenceRef for ${quote(remade)}`, [newDigest]);
  const changed = Object.entries(members).filter(([key, value]) => old[key] !== value);
  return unsafeFix(`Change the record to ${quote(Object.fromEntries(changed))}, and remake the evidenceRef`, [
    ...changed.map(([key, value]) => set(record.get(key), value)),
    newDigest,
  ]);
}

/** Replaces the whole evidenceRef with one that needs no record to be kept. */
export function replaceWithFides(evidence: Evidence): Fix | undefined {
  const { node } = evidence;
  // Inside an object that has a `record`, the new evidenceRef would be checked against that record, and would fail.
  if (!node.parent || node.parent.ancestry.some((above) => above.get("record").object)) return undefined;
  const canonicalization = intendedCanonicalization(evidence) ?? JCS;
  const digest = digestOf(fidesRecordOf(node.parent), canonicalization);
  return unsafeFix(`Replace with the ${FIDES_SCHEME} evidenceRef of this label`, [
    set(node, { type: FIDES_SCHEME, canonicalization, digest }),
  ]);
}
