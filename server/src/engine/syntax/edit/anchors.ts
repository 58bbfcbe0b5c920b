import type { Document } from "../document/document";
import { trail } from "../document/locate";
import { originalOf } from "../document/shifted";
import type { Syntax } from "../document/syntax";
import type { Operation } from "./operations";

/** Yields a value and everything written inside it. */
function* writtenIn(syntax: Syntax): Generator<Syntax> {
  yield syntax;
  for (const child of [...(syntax.children ?? []), ...(syntax.merges ?? [])])
    if (!child.inherited) yield* writtenIn(child.syntax);
}

/** Whether an operation edits a YAML anchor's text, and so also changes every place that uses the anchor. */
export function editsSharedAnchor(document: Document, rootIndex: number, { type, path }: Operation): boolean {
  const { shared } = document.parsed;
  if (!shared) return false;
  const found = trail(document, rootIndex, path);
  for (const [depth, { syntax, inherited }] of found.entries()) {
    if (depth === path.length) {
      // Renaming a member that a merge key brings in edits its key, which is written in the anchor.
      if (inherited) return type === "rename";
      return (
        (type === "set" || type === "remove") && [...writtenIn(syntax)].some((inner) => shared.has(originalOf(inner)))
      );
    }
    // An edit behind an alias or a merge key is made in a local copy, which leaves the anchor alone.
    if (inherited ?? syntax.aliasOf) return false;
    if (shared.has(originalOf(syntax))) return true;
  }
  return false;
}
