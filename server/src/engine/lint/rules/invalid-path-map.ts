import isEqual from "fast-deep-equal";
import { groupBy } from "../../base/collections";
import { type Path, startsWith, toPointer } from "../../base/json";
import { parseSingularPath } from "../../base/json-path";
import { quote, series } from "../../base/wording";
import { pathLabel } from "../../monitor/claims";
import type { Node } from "../../syntax/document/document";
import { set } from "../../syntax/edit/operations";
import { safeFix, unsafeFix, type Report, type Rule } from "../rule";

interface Entry {
  node: Node;
  path: Path;
  untrusted: boolean;
  /** Absent if everybody may read. */
  readers?: string[];
}

function entryOf(node: Node, path: Path): Entry {
  const { untrusted = false, private: isPrivate } = pathLabel(node.value, node.name);
  return {
    node,
    path,
    untrusted,
    readers: isPrivate
      ? node
          .get("confidentiality")
          .strings()
          .map(({ text }) => text)
          .sort()
      : undefined,
  };
}

const isUnder = (inner: Entry, outer: Path): boolean =>
  inner.path.length > outer.length && startsWith(inner.path, outer);

function lowerThanParts(entry: Entry, entries: Entry[]): Report[] {
  const parts = entry.path.length === 0 ? [] : entries.filter((other) => isUnder(other, entry.path));
  const tainted = entry.untrusted ? undefined : parts.find(({ untrusted }) => untrusted);
  const narrower = parts.filter(
    ({ readers }) => readers && !(entry.readers?.every((reader) => readers.includes(reader)) ?? false),
  );
  const [culprit = tainted] = narrower;
  if (!culprit) return [];
  const readers = narrower.reduce(
    (common, part) => common.filter((reader) => part.readers?.includes(reader)),
    entry.readers ?? culprit.readers ?? [],
  );
  const operations = [
    ...(tainted ? [set(entry.node.get("integrity"), "untrusted")] : []),
    ...(narrower.length > 0 ? [set(entry.node.get("confidentiality"), readers)] : []),
  ];
  const message = `${quote(entry.node.name)} is labelled lower than ${quote(culprit.node.name)}, which it contains, so the gateway refuses the map. Give it the join of its parts.`;
  return [
    { at: entry.node, part: "key", message, fixes: [safeFix("Raise it to the join of its parts", ...operations)] },
  ];
}

function* againstOwner(map: Node, owner: Node, entries: Entry[]): Iterable<Report> {
  const isCall = owner.has("name") && !owner.has("content");
  const fallback = entries.find(({ path }) => path.length === 0);
  const needed = isCall ? ["name", "arguments"] : ["structuredContent"];
  const unlabelled = fallback
    ? []
    : needed.filter((key) => owner.has(key) && !entries.some(({ path }) => path[0] === key));
  if (unlabelled.length > 0) {
    const message = `Nothing gives ${series(unlabelled.map(quote), "or")} a label${isCall ? ", so the gateway refuses the call" : ""}. Add a "$" entry to fall back on.`;
    yield {
      at: map,
      part: "key",
      severity: isCall ? "error" : "warning",
      message,
      fixes: [
        safeFix(
          'Add an untrusted "$" that nobody may read',
          set(map.get("$"), { integrity: "untrusted", confidentiality: [] }),
        ),
      ],
    };
  }
  for (const { node, path } of entries.filter(
    ({ path }) =>
      path.every((key) => Number(key) >= 0 || typeof key === "string") &&
      owner.has(String(path[0])) &&
      !owner.at(path).exists,
  )) {
    yield {
      at: node,
      part: "key",
      severity: "warning",
      message: `This ${isCall ? "call" : "result"} has nothing at ${quote(toPointer(path))}, so the value that was meant gets another label. Correct the path.`,
    };
  }

  const labelled = entries.filter((entry) => isUnder(entry, ["arguments"]));
  const inheriting = owner.get("arguments").keys.filter((name) => !labelled.some(({ path }) => path[1] === name));
  const hasOwn = entries.some(({ path }) => isEqual(path, ["arguments"]));
  if (
    fallback?.untrusted &&
    !hasOwn &&
    labelled.length > 0 &&
    inheriting.length > 0 &&
    !labelled.some(({ untrusted }) => untrusted)
  ) {
    const message = `"$" is untrusted, yet ${series(inheriting.map(quote))} will count as trusted: an unlabelled argument inherits from its labelled siblings first. Label each argument.`;
    yield { at: fallback.node, part: "key", severity: "info", message };
  }
}

export const invalidPathMap: Rule = {
  id: "invalid-path-map",
  severity: "error",
  summary: "A `com.github.ifc/labels` path map is one that the FIDES gateway refuses or misreads.",
  doc: `| Finding | Severity |
|---|---|
| a key that is not a singular JSONPath: a wildcard, \`..\`, a slice, a filter, several selectors | error |
| two spellings of one path, with different labels | error |
| a node labelled lower than the join of its descendants; \`$\` is exempt | error |
| no label for a call's \`name\` or \`arguments\` | error |
| no label for a result's \`structuredContent\`; a path that selects nothing | warning |
| an argument that inherits trust from its siblings although \`$\` is untrusted; an absent \`integrity\`, which means trusted | info |

An empty reader list means nobody, and one that holds \`"public"\` means everybody.`,
  example: {
    bad: `
_meta:
  com.github.ifc/labels:
    $.structuredContent.items[*]: { integrity: untrusted, confidentiality: [] }`,
    good: `
_meta:
  com.github.ifc/labels:
    $.structuredContent.items: { integrity: untrusted, confidentiality: [] }`,
  },
  checks: {
    *label({ form, node: map }) {
      if (form !== "paths") return;
      const entries: Entry[] = [];
      for (const node of map.members()) {
        const path = parseSingularPath(node.name);
        if (!path)
          yield {
            at: node,
            part: "key",
            message: `${quote(node.name)} is not a JSONPath that selects one node, so the gateway refuses the map. Write one such as "$.arguments.to" or "$['items'][0]".`,
          };
        else if (node.object) entries.push(entryOf(node, path));
        if (node.object && !node.has("integrity")) {
          yield {
            at: node,
            severity: "info",
            message: 'This label has no "integrity", which here means trusted. Say which it is.',
            fixes: [unsafeFix('Add "integrity": "untrusted"', set(node.get("integrity"), "untrusted"))],
          };
        }
      }
      for (const [first, ...others] of groupBy(entries, ({ path }) => JSON.stringify(path)).values()) {
        for (const { node } of others.filter(
          ({ untrusted, readers }) => untrusted !== first.untrusted || !isEqual(readers, first.readers),
        )) {
          yield {
            at: node,
            part: "key",
            message: `${quote(node.name)} is the same path as ${quote(first.node.name)}, with another label, so the gateway refuses the map. Keep one.`,
          };
        }
      }
      for (const entry of entries) yield* lowerThanParts(entry, entries);
      if (map.object && map.parent?.parent) yield* againstOwner(map, map.parent.parent, entries);
    },
  },
};
