import type { Node } from "../../syntax/document/document";
import { isSafeValue, memberSchema, type Schema } from "../../syntax/validation/schema";
import { schemaNamed } from "../../syntax/validation/validate";
import { LABEL_SCHEMAS, type LabelSite } from "./labels";

/** Whether every value in a node is one that its schema calls safe to write. */
export function isSafeThroughout(node: Node, schema: Schema | undefined): boolean {
  if (!schema) return false;
  return (
    isSafeValue(schema, node.value) ||
    (node.object !== undefined &&
      node.members().every((member) => isSafeThroughout(member, memberSchema(schema, member.key))))
  );
}

/** Whether hosts would only become stricter if this misplaced or misspelt label took effect. */
export function onlyTightens({ form, node }: LabelSite): boolean {
  const name = LABEL_SCHEMAS[form];
  return name !== undefined && form !== "paths" && isSafeThroughout(node, schemaNamed(name));
}
