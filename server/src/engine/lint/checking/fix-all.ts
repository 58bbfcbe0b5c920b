import { type Path, toPointer } from "../../base/json";
import type { Document } from "../../syntax/document/document";
import { applyChanges, type Change } from "../../syntax/edit/apply";
import type { Finding } from "./finding";

const MOST_ROUNDS = 100;

/**
 * The paths of the collections that a change may rearrange. Two changes can be applied together only if none of one's lies
 * within one of the other's.
 */
function territory({ rootIndex, operations }: Change): Path[] {
  return operations.map(({ path }) => [rootIndex, ...path.slice(0, -1)]);
}

function independent(changes: Change[]): Change[] {
  const taken = new Set<string>();
  const aboveTaken = new Set<string>();
  const prefixes = (path: Path): string[] => path.map((_, index) => toPointer(path.slice(0, index + 1)));
  return changes.filter((change) => {
    const paths = territory(change);
    if (paths.some((path) => aboveTaken.has(toPointer(path)) || prefixes(path).some((prefix) => taken.has(prefix))))
      return false;
    for (const path of paths) {
      taken.add(toPointer(path));
      for (const prefix of prefixes(path)) aboveTaken.add(prefix);
    }
    return true;
  });
}

function applyRound(document: Document, changes: Change[]): Document | undefined {
  for (const batch of [independent(changes), ...changes.map((change) => [change])]) {
    const fixed = applyChanges(document, batch);
    if (fixed && fixed.text !== document.text) return fixed;
  }
  return undefined;
}

/** Applies safe fixes, checking again after each round, until none is left. A file with a syntax error is left alone. */
export function fixAll(document: Document, findingsOf: (document: Document) => readonly Finding[]): Document {
  let current = document;
  for (let round = 0; round < MOST_ROUNDS && current.problems.length === 0; round++) {
    const changes = findingsOf(current).flatMap(({ rootIndex, fixes }) => {
      const safe = fixes.find((fix) => fix.safe);
      return safe ? [{ rootIndex, operations: safe.operations }] : [];
    });
    const fixed = applyRound(current, changes);
    if (!fixed) break;
    current = fixed;
  }
  return current;
}
