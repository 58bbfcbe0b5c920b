import { unique } from "../../../base/collections";
import { isObject } from "../../../base/json";
import { quote, series } from "../../../base/wording";
import type { Reading } from "../../../formats/assay/yaml";
import type { Node } from "../../../syntax/document/document";
import { type Fix, unsafeFix, type Rule } from "../../rule";

/** A fix that replaces the merge key with the members that it was meant to bring in. */
function writtenOut({ document }: Node, { owner, pair }: Reading["merges"][number]): Fix | undefined {
  const members = Object.entries(isObject(owner.value) ? owner.value : {}).filter(
    ([key]) => owner.children?.findLast((child) => child.key === key)?.inherited,
  );
  const { start } = pair.keySpan ?? pair.syntax;
  const { lines } = document;
  if (members.length === 0 || !pair.syntax.aliasOf) return undefined;
  const separator = owner.block ? lines.eol + " ".repeat(lines.positionAt(start).character) : ", ";
  const text = members
    .map(([key, value]) => `${/^[a-z_$]+$/i.test(key) ? key : JSON.stringify(key)}: ${JSON.stringify(value)}`)
    .join(separator);
  return { ...unsafeFix("Write the members out"), edits: [{ start, end: pair.syntax.end, text }] };
}

export const ignoredMergeKey: Rule = {
  id: "ignored-merge-key",
  severity: "warning",
  summary: "Assay does not apply YAML merge keys.",
  doc: `To Assay, \`<<\` is an ordinary key. Under \`tools\` it is dropped with everything that it was meant to bring, and in a schema it
is an unknown keyword that constrains nothing. Aliases of whole values do work.`,
  example: {
    bad: `
version: "2.0"
x-base: &base { deny: [exec] }
tools:
  <<: *base
  allow: ["*"]`,
    good: `
version: "2.0"
x-denied: &denied [exec]
tools:
  deny: *denied
  allow: ["*"]`,
  },
  checks: {
    assay: ({ node, merges }) =>
      merges.map((merge) => {
        const lost = unique(
          merge.owner.children?.filter(({ inherited }) => inherited).map(({ key }) => quote(key)) ?? [],
        );
        return {
          at: node.at([...merge.path, "<<"]),
          span: merge.pair.keySpan,
          message: `Assay does not apply merge keys, so it never sees ${series(lost) || "what this brings"} here. Write the members out, or alias a whole value.`,
          fixes: [writtenOut(node, merge)],
        };
      }),
  },
};
