import type { Document } from "../document/document";
import { applyTextEdits } from "../document/text-edit";
import { withCommentsInPlace } from "./comments";
import type { Change } from "./operations";
import { toTextEdits } from "./to-text-edits";

export type { Change };

/**
 * Applies changes that touch separate parts of a document. Each round applies the next operation of every change, so the
 * number of parses does not grow with the number of changes. Returns nothing if they collide or would break the text.
 */
export function applyChanges(document: Document, changes: readonly Change[]): Document | undefined {
  let current = document;
  for (let turn = 0; turn === 0 || changes.some(({ operations }) => turn < operations.length); turn++) {
    const edits = changes.flatMap(({ rootIndex, operations, edits: textual = [] }) => {
      const operation = operations[turn];
      return [...(turn === 0 ? textual : []), ...(operation ? toTextEdits(current, rootIndex, operation) : [])];
    });
    const text = applyTextEdits(current.text, edits);
    if (text === undefined) return undefined;
    current = current.withText(text);
    if (current.problems.length > document.problems.length) return undefined;
  }
  return withCommentsInPlace(document, current, changes);
}
