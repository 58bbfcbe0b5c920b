import { resolve } from "node:path";
import { isPointer, parsePointer, startsWith } from "../engine/base/json";
import { quote } from "../engine/base/wording";
import { ASSAY_CANONICALIZATION, assayPolicyAt } from "../engine/formats/assay/policy";
import { isUnreadable } from "../engine/formats/files/files";
import { ownFormatOf } from "../engine/formats/files/marker";
import { snapshotDataOf } from "../engine/formats/flow/policy";
import { isAssayPolicy, mayBeAssayPolicy } from "../engine/formats/recognition/assay";
import { type Canonicalization, digestOf, JCS } from "../engine/mcp/evidence/digest";
import { unfaithfulValues } from "../engine/mcp/evidence/faithfulness";
import { lineOf } from "../engine/syntax/document/locate";
import type { Node } from "../engine/syntax/document/document";
import { Store } from "../workspace/store";
import { complain, Exit, print } from "./output/terminal";

export interface DigestOptions {
  pointer?: string;
  canonicalization?: Canonicalization | typeof ASSAY_CANONICALIZATION;
}

function printAssayDigest(root: Node): Exit {
  const policy = assayPolicyAt(root);
  const snapshot = policy.snapshot();
  if (!snapshot) throw new Error(`Assay would not load this policy, so it has no digest. ${policy.flaw()?.text}`);
  print(snapshot.digest);
  return Exit.Passed;
}

export function runDigest(file: string, { pointer = "", canonicalization: chosen }: DigestOptions): Exit {
  const document = new Store().get(resolve(file));
  if (isUnreadable(document)) throw new Error(`${file} ${document.problem}`);
  const [syntax] = document.problems;
  if (syntax) throw new Error(`${file}:${document.lines.positionAt(syntax.start).line + 1}: ${syntax.message}`);
  const [root, second] = document.roots.filter(({ value }) => value !== null);
  if (!root) throw new Error(`${file} is empty`);
  if (second) throw new Error(`${file} holds more than one document; put the record in a file of its own`);
  if (!isPointer(pointer)) throw new Error(`${quote(pointer)} is not a JSON Pointer; write one such as /record`);

  const isAssay = pointer === "" && !ownFormatOf(root) && isAssayPolicy(root);
  if (
    !chosen &&
    !isAssay &&
    pointer === "" &&
    !ownFormatOf(root) &&
    mayBeAssayPolicy(root) &&
    (root.has("tools") || root.has("enforcement"))
  )
    complain(
      `${file} is hashed as plain data; if it is an Assay policy, add --canonicalization ${ASSAY_CANONICALIZATION}`,
    );
  const canonicalization = chosen ?? (isAssay ? ASSAY_CANONICALIZATION : JCS);
  if (canonicalization === ASSAY_CANONICALIZATION) {
    if (pointer !== "") throw new Error(`${canonicalization} is made of a whole file, so it takes no --pointer`);
    if (ownFormatOf(root))
      throw new Error(`${file} is in a Labelwright format, and ${canonicalization} is for Assay policies`);
    return printAssayDigest(root);
  }

  const record = root.at(parsePointer(pointer));
  if (record.value === undefined) throw new Error(`${file} has nothing at ${pointer}`);
  if (ownFormatOf(record) === "policy" && canonicalization !== JCS)
    throw new Error(`a policy's snapshot digest is always made under ${JCS}`);
  const duplicate = document
    .duplicateKeys(root.rootIndex)
    .find(({ node }) => startsWith(node.path, record.path) || startsWith(record.path, node.path));
  if (duplicate)
    throw new Error(
      `${file}:${lineOf(duplicate.node)}: the key ${quote(duplicate.node.name)} is there twice, so the data is ambiguous`,
    );

  const unfaithful = unfaithfulValues(record, canonicalization);
  for (const { node, why } of unfaithful) complain(`${file}:${lineOf(node)}: ${why}`);
  if (unfaithful.some(({ fatal }) => fatal)) return Exit.Unable;
  print(digestOf(ownFormatOf(record) === "policy" ? snapshotDataOf(record) : record.value, canonicalization));
  return Exit.Passed;
}
