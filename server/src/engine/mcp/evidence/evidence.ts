import { isPointer, type Json, type JsonObject, parsePointer } from "../../base/json";
import { quote } from "../../base/wording";
import { DATA_CLASS_SCHEME, FIDES_SCHEME, LINEAGE_SCHEME } from "../../knowledge/namespaces";
import { type Document, Node } from "../../syntax/document/document";
import type { SchemaName } from "../../syntax/validation/schema";
import { type Canonicalization, CANONICALIZATIONS, digestOf, isCanonicalization } from "./digest";
import { type Unfaithful, unfaithfulValues } from "./faithfulness";

export interface RecordFiles {
  /** The file that a reference off the wire points at, if it is inside the workspace. */
  follow(from: Document, ref: string): Document | undefined;
}

/** An `evidenceRef`, and its record if that can be found. */
export interface Evidence {
  node: Node;
  type?: string;
  /** The canonicalization that it names, if it is one that we can compute. */
  named?: Canonicalization;
  /** The record, if it is written in a file. */
  record?: Node;
  /** Why the workspace file that `ref` names gave no record, as a sentence without its full stop. */
  unread?: string;
  unfaithful: Unfaithful[];
  /** The record and canonicalization that reproduce the digest, even if the `evidenceRef` names another. */
  match?: { value: Json; canonicalization: Canonicalization };
  /** "unknown": there is no record to compare with. */
  verdict: "verified" | "differs" | "unknown";
}

export const RECORD_SCHEMAS = new Map<string | undefined, SchemaName>([
  [FIDES_SCHEME, "ifc"],
  [DATA_CLASS_SCHEME, "dataClass"],
  [LINEAGE_SCHEME, "lineage"],
]);

export const FIDES_RECORDS: JsonObject[] = ["trusted", "untrusted"].flatMap((integrity) =>
  ["public", "private"].map((confidentiality) => ({ integrity, confidentiality })),
);

/** A relative path to a data file. Any other ref may name a record that only its server has. */
const RECORD_FILE = /^(?![\\/])[^:]+\.(jsonc?|ya?ml)$/i;

type Found = Pick<Evidence, "record" | "unread">;

function recordInFile(envelope: Node, ref: string, files: RecordFiles): Found {
  const [, path = "", pointer = ""] = /^([^#]*)#?(.*)$/s.exec(ref) ?? [];
  if (!isPointer(pointer) || ref === "") return {};
  const document = path === "" ? envelope.document : files.follow(envelope.document, path);
  if (!document) return RECORD_FILE.test(path) ? { unread: `The workspace has no readable file ${quote(path)}` } : {};
  const { name, roots, problems, lines } = document;
  if (problems[0])
    return path === ""
      ? {}
      : { unread: `${quote(name)} has a syntax error on line ${lines.positionAt(problems[0].start).line + 1}` };
  if (path !== "" && roots.length !== 1) return { unread: `${quote(name)} does not hold exactly one record` };
  const record = roots[path === "" ? envelope.rootIndex : 0]?.at(parsePointer(pointer));
  return record?.object && record.value !== envelope.document.roots[envelope.rootIndex]?.value
    ? { record }
    : { unread: `There is no record at ${quote(ref)}` };
}

function findRecord(envelope: Node, files: RecordFiles): Found {
  const ref = envelope.get("ref").string;
  const root = envelope.document.roots[envelope.rootIndex];
  const listed = ref !== undefined && root?.has("steps") ? root.get("records").get(ref) : undefined;
  if (listed?.exists) return { record: listed };
  const inFile = ref === undefined ? {} : recordInFile(envelope, ref, files);
  if (inFile.record) return inFile;
  for (let above = envelope.parent?.parent; above instanceof Node; above = above.parent) {
    if (above.get("record").object) return { record: above.get("record") };
  }
  return inFile;
}

export function readEvidence(node: Node, files: RecordFiles): Evidence {
  const type = node.get("type").string;
  const digest = node.get("digest").string;
  const written = node.get("canonicalization").value;
  const named = isCanonicalization(written) ? written : undefined;
  const { record, unread } = findRecord(node, files);
  const unfaithful = record ? unfaithfulValues(record, named) : [];

  const candidates = record ? [record.value ?? null] : type === FIDES_SCHEME ? FIDES_RECORDS : [];
  const hashable = unfaithful.some(({ fatal }) => fatal) ? [] : candidates;
  const match = CANONICALIZATIONS.flatMap((canonicalization) =>
    hashable.map((value) => ({ value, canonicalization })),
  ).find(({ value, canonicalization }) => digestOf(value, canonicalization) === digest);
  const verified = match !== undefined && (named ?? match.canonicalization) === match.canonicalization;
  return {
    node,
    type,
    named,
    record,
    unread,
    unfaithful,
    match,
    verdict: candidates.length === 0 ? "unknown" : verified ? "verified" : "differs",
  };
}
