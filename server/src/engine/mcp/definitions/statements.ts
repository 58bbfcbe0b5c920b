import type { Json, Path } from "../../base/json";
import { TRUST_ANNOTATIONS } from "../../knowledge/namespaces";
import type { Node } from "../../syntax/document/document";

/** One well-formed member of a label, and the value that would make it strict. Rules point at these and fix them. */
export interface Statement {
  node: Node;
  axis: "private" | "untrusted";
  strict: boolean;
  strictValue: Json;
}

const MEMBERS: [path: Path, axis: Statement["axis"], strict: Json, lax: Json][] = [
  [[TRUST_ANNOTATIONS, "sensitive"], "private", true, false],
  [[TRUST_ANNOTATIONS, "untrusted"], "untrusted", true, false],
  [["ifc", "confidentiality"], "private", "private", "public"],
  [["ifc", "integrity"], "untrusted", "untrusted", "trusted"],
];

export function statementsOf(meta: Node): Statement[] {
  return MEMBERS.flatMap(([path, axis, strictValue, laxValue]) => {
    const node = meta.at(path);
    return node.value === strictValue || node.value === laxValue
      ? [{ node, axis, strict: node.value === strictValue, strictValue }]
      : [];
  });
}
