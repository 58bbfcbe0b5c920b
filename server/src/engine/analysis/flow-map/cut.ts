import type { FlowMap } from "./model";

const MOST_TRIES = 20_000;

/**
 * The smallest set that holds one whole side of every path, since a path is closed only when all of its inputs, all of its
 * reads or all of its sinks are gone. Paths come in few kinds, so the search is short; past a limit it keeps the best so far.
 */
export function smallestCut(paths: readonly (readonly string[])[][]): FlowMap["cut"] {
  let best: Set<string> | undefined;
  let tries = 0;
  const search = (removed: Set<string>, from: number): void => {
    if (best && (removed.size >= best.size || ++tries > MOST_TRIES)) return;
    const index = paths.findIndex(
      (sides, position) => position >= from && !sides.some((side) => side.every((ref) => removed.has(ref))),
    );
    if (index < 0) best = removed;
    // Sinks are tried first, so that of two equally small sets, the one that removes sinks wins.
    const options = (paths[index] ?? []).toReversed().map((side) => new Set([...removed, ...side]));
    for (const option of options.sort((a, b) => a.size - b.size)) search(option, index + 1);
  };
  search(new Set(), 0);
  return { tools: [...(best ?? [])].sort(), least: tries <= MOST_TRIES };
}
