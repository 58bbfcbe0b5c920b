import isEqual from "fast-deep-equal";
import { quote } from "../../base/wording";
import { remove } from "../../syntax/edit/operations";
import { fix, type Rule } from "../rule";

export const duplicateKey: Rule = {
  id: "duplicate-key",
  severity: "error",
  summary: "An object has the same key twice.",
  doc: `Some parsers keep the first value, some the last, and some refuse the file, so a reviewer and a host can see
different labels. A policy or session with a duplicate key is not simulated. In other JSON files, a duplicate with the same
value is a warning, and one that a Python serializer wrote is left alone.`,
  example: {
    bad: `
labelwright: policy/v1
flow:
  on_leak: deny
  on_leak: ask`,
    good: `
labelwright: policy/v1
flow:
  on_leak: deny`,
  },
  checks: {
    *document({ document, kind, toolLists }) {
      const dumped = toolLists.some(({ tools }) => tools[0]?.traits.nullIsAbsent);
      const loads = document.format !== "yaml" && kind !== "policy" && kind !== "session" && kind !== "assay-policy";
      for (const { node, first } of document.roots.flatMap((_, index) => document.duplicateKeys(index))) {
        const line = document.lines.positionAt((first.keySpan ?? first.syntax).start).line + 1;
        const same = isEqual(first.syntax.value, node.value);
        if (same && dumped) continue;
        const harm = same
          ? "Some parsers refuse that"
          : `Parsers disagree on whether it is ${quote(first.syntax.value)} or ${quote(node.value)}`;
        yield {
          at: node,
          part: "key",
          severity: same && loads ? "warning" : "error",
          message: `${quote(node.name)} is already set on line ${line}. ${harm}, so keep one.`,
          fixes: [fix("Remove this duplicate", { safe: same }, remove(node))],
        };
      }
    },
  },
};
