import { uniqueBy } from "../../base/collections";
import type { Json } from "../../base/json";
import type { Document, Node } from "../../syntax/document/document";
import { childAt } from "../../syntax/document/locate";
import { applyTextEdits, type TextEdit } from "../../syntax/document/text-edit";
import { applyToValue, type Operation } from "../../syntax/edit/operations";
import { renderLike } from "../../syntax/edit/render";
import { toTextEdits } from "../../syntax/edit/to-text-edits";
import { RenameRefused } from "./renaming";

export interface Rewrite {
  node: Node;
  operation: Operation;
}

/** A name that a YAML alias stands for is changed at its anchor, so that the alias stays. */
function textEditsFor({ node, operation }: Rewrite): TextEdit[] {
  const { document } = node;
  if (operation.type !== "set" || typeof operation.value !== "string")
    return toTextEdits(document, node.rootIndex, operation);
  const { syntax } = childAt(node);
  const { start, end } = syntax.aliasOf ?? syntax;
  return [{ start, end, text: renderLike(document, operation.value, document.text.slice(start, end)) }];
}

/**
 * What the values mean, for comparing before and after. `x-` members are left out, since they only hold YAML anchors,
 * which a rename may change.
 */
function meaningOf(values: (Json | undefined)[]): string {
  return JSON.stringify(values, (key, value: unknown) => (key.startsWith("x-") ? undefined : value));
}

/** The edits that carry out a document's rewrites. Throws unless the edited text means just what was asked for. */
export function verifiedEdits(document: Document, rewrites: readonly Rewrite[]): TextEdit[] {
  const edits = uniqueBy(rewrites.flatMap(textEditsFor), ({ start, end }) => `${start} ${end}`);
  const expected = document.roots.map(({ value }) => value);
  // Renaming a key or inserting an item would move what the other operations point at, so those come last.
  for (const { node, operation } of rewrites.toSorted(
    (a, b) => Number(a.operation.type !== "set") - Number(b.operation.type !== "set"),
  ))
    expected[node.rootIndex] = applyToValue(expected[node.rootIndex], operation);

  const { roots, problems } = document.withText(applyTextEdits(document.text, edits) ?? document.text);
  if (problems.length > 0 || meaningOf(roots.map(({ value }) => value)) !== meaningOf(expected))
    throw new RenameRefused(
      `The name cannot be changed in ${document.name} without changing something else there, as when a YAML anchor shares it. Write it out in each place first.`,
    );
  return edits;
}
