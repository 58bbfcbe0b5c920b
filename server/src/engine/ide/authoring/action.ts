import type { Json } from "../../base/json";
import type { Document, Node } from "../../syntax/document/document";
import type { Change } from "../../syntax/edit/apply";
import type { Operation } from "../../syntax/edit/operations";

/** A change that the user can ask for, though nothing is wrong: to a document, or a new file with this data. */
export type Action = {
  title: string;
  /** Whether the user will not want to look at the result, if that is in another file. */
  inBackground?: boolean;
} & ({ type: "edit"; document: Document; changes: Change[] } | { type: "create"; newFile: string; data: Json });

export function edit(title: string, anchor: Node, ...operations: Operation[]): Action {
  return { type: "edit", title, document: anchor.document, changes: [{ rootIndex: anchor.rootIndex, operations }] };
}
