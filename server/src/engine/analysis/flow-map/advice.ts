import { capitalize, visible, visibleCode } from "../../base/wording";
import type { FlowPolicy } from "../../formats/flow/policy";
import type { RestrictedKind } from "../../mcp/definitions/restricted-kinds";
import type { Document, Node } from "../../syntax/document/document";
import { difference } from "../../syntax/document/text-edit";
import { applyChanges } from "../../syntax/edit/apply";
import type { Operation } from "../../syntax/edit/operations";
import type { Links } from "../preview/links";
import type { Change, FlowPath, Hunk } from "./model";
import { tallyOf } from "./phrases";
import { remediesFor } from "./remedies";
import { actorsOn, openPaths, refsOn, type Routes } from "./routes";

interface Mapped {
  policy: FlowPolicy;
  kinds: readonly RestrictedKind[];
  routes: Routes;
  /** Maps a changed policy, unless it does not load. */
  remap: (policy: Node) => Routes | undefined;
  links: Links;
}

/** The whole lines that differ. */
function hunkBetween(before: Document, after: Document): Hunk {
  const [old = [], changed = []] = [before, after].map(({ text }) => text.split(/\r\n|\r|\n/));
  const shortest = Math.min(old.length, changed.length);
  let head = 0;
  let tail = 0;
  while (head < shortest && old[head] === changed[head]) head++;
  while (head + tail < shortest && old.at(-1 - tail) === changed.at(-1 - tail)) tail++;
  const middle = (lines: string[]): string[] => lines.slice(head, lines.length - tail).map(visibleCode);
  return { line: head + 1, removed: middle(old), added: middle(changed) };
}

function edited({ document, rootIndex }: Node, operations: Operation[]): { now: Document; hunks: Hunk[] } | undefined {
  let now = document;
  const hunks = [];
  for (const operation of operations) {
    const next = applyChanges(now, [{ rootIndex, operations: [operation] }]);
    if (!next) return undefined;
    hunks.push(hunkBetween(now, next));
    now = next;
  }
  return { now, hunks };
}

/** The open paths that have an input, a read and a sink among these. */
function openThrough(routes: Routes, places: Set<string>[]): FlowPath[] {
  return openPaths(routes).filter((path) =>
    refsOn(routes, path).every((refs, place) => refs.some((ref) => places[place]?.has(ref))),
  );
}

/** The first remedy after which no combination of the path's tools is open, if there is one. */
export function changeFor(path: FlowPath, { policy, kinds, routes, remap, links }: Mapped): Change | undefined {
  const { document, rootIndex } = policy.node;
  const places = refsOn(routes, path).map((refs) => new Set(refs));
  // The same three tools can leak in a second way, with other arguments, and that way has to be closed too.
  const actors = openThrough(routes, places)
    .flatMap((other) =>
      actorsOn(routes, other).map((own, place) => own.filter(({ target }) => places[place]?.has(target.ref))),
    )
    .flat();

  for (const { title, operations } of remediesFor(policy, actors, kinds)) {
    const result = edited(policy.node, operations);
    const node = result?.now.roots[rootIndex]?.at(policy.node.path);
    const after = node && remap(node);
    if (!result || !after || openThrough(after, places).length > 0) continue;

    const edit = difference(document.text, result.now.text);
    const start = document.lines.positionAt(edit.start);
    const end = document.lines.positionAt(edit.end);
    const label = `${visible(document.name)}:${result.hunks[0]?.line}`;
    const link = links.all.push({ path: document.path, label, start, end }) - 1;
    return {
      title: capitalize(title),
      hunks: result.hunks,
      edit: { link, text: edit.text },
      after: tallyOf(after.paths),
    };
  }
  return undefined;
}
