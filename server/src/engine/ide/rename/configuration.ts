import { unique } from "../../base/collections";
import { escapeGlob, matchesGlob } from "../../base/glob";
import type { Contents } from "../../formats/files/contents";
import { readConfig } from "../../formats/files/settings";
import type { Document } from "../../syntax/document/document";
import type { StringNode } from "../../syntax/document/string-node";
import { insertBefore, set } from "../../syntax/edit/operations";
import type { Rewrite } from "./edits";
import { patternChange } from "./refusals";
import { RenameRefused, type Renaming } from "./renaming";

/** A glob over tool names, and the files that it speaks of. */
type Pattern = StringNode & { appliesTo: (path: string) => boolean };

function patternsIn(config: Document): Pattern[] {
  const suppressed = (readConfig(config)?.suppressions ?? []).flatMap(({ node, appliesTo }) =>
    node
      .get("tool")
      .strings()
      .map((name) => ({ ...name, appliesTo })),
  );
  const restricted = (config.roots[0]?.get("restricted_kinds").items() ?? []).flatMap((kind) =>
    kind.get("tools").strings(),
  );
  return [...suppressed, ...restricted.map((name) => ({ ...name, appliesTo: () => true }))];
}

/** Whether a finding in a file could be about a tool of this name. */
function hasTool(contents: Contents, name: string): boolean {
  return contents.toolsNamed(name).length > 0 || contents.results.some(({ call }) => call?.tool === name);
}

/** Keeps each suppression and restricted kind about the same tools. Throws if a wildcard stands in the way. */
export function configurationRewrites({
  start,
  oldName,
  newName,
  changed,
  scope: { allContents, files },
}: Renaming): Rewrite[] {
  if (start.kind !== "tool") return [];
  const paths = new Set(changed.map(({ node }) => node.document.path));
  const isChanged = ({ document }: Contents): boolean => paths.has(document.path);
  const namesakes = allContents.filter((contents) => hasTool(contents, oldName));
  const configs = unique([...paths].flatMap((path) => files.configFor(path) ?? []));

  return configs.flatMap((config) =>
    patternsIn(config).flatMap(({ node, text, appliesTo }): Rewrite[] => {
      const matched = matchesGlob(text, oldName);
      if (matched === matchesGlob(text, newName)) return [];
      const isCovered = ({ document: { path } }: Contents): boolean =>
        files.configFor(path)?.path === config.path && appliesTo(path);
      const covered = namesakes.filter(isCovered);
      if (!covered.some(isChanged)) return [];
      const wouldCoverAnother = allContents.some((contents) => hasTool(contents, newName) && isCovered(contents));
      if (text !== escapeGlob(oldName) || wouldCoverAnother)
        throw new RenameRefused(patternChange(node, matched, oldName, "what is reported"));
      if (covered.every(isChanged)) return [{ node, operation: set(node, newName) }];
      // Another server's tool keeps the old name, so the entry needs both.
      return [{ node, operation: node.parent?.isList ? insertBefore(node, newName) : set(node, [newName, text]) }];
    }),
  );
}
