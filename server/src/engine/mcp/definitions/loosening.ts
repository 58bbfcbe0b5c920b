import { REACHES } from "../../monitor/policy";
import { Node } from "../../syntax/document/document";
import { applyToValue, type Operation } from "../../syntax/edit/operations";
import { declaredPrivilege, declaredReach, declaredReturn, declaredReview } from "./declared";
import { Tool } from "./tool";

/** Scores a definition on each property that a host decides by. Higher is stricter. */
function strictness(tool: Tool): number[] {
  const claim = (axis: "private" | "untrusted"): number => Number(declaredReturn(tool, axis)[axis] ?? 0.5);
  return [
    REACHES.indexOf(declaredReach(tool).reach),
    Number(declaredPrivilege(tool).privileged),
    Number(declaredReview(tool) !== undefined),
    claim("private"),
    claim("untrusted"),
  ];
}

/** Whether a host that believes the server would allow more after these changes to a definition. */
export function loosens(tool: Tool, operations: readonly Operation[]): boolean {
  const { document, rootIndex, path, value } = tool.node;
  if (operations.every((operation) => String(operation.path[path.length]).endsWith("putSchema"))) return false;
  const changed = operations.reduce(
    (current, operation) => applyToValue(current, { ...operation, path: operation.path.slice(path.length) }),
    value,
  );
  const after = strictness(new Tool(new Node(document, rootIndex, changed), {}));
  return strictness(tool).some((level, question) => (after[question] ?? 0) < level);
}
