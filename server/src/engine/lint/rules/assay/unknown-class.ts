import { unique } from "../../../base/collections";
import { suggestionFor } from "../../../base/spelling";
import { didYouMean, quote } from "../../../base/wording";
import { TOOL_LISTS } from "../../../formats/assay/policy";
import { set } from "../../../syntax/edit/operations";
import { unsafeFix, type Rule } from "../../rule";

export const unknownClass: Rule = {
  id: "unknown-class",
  severity: "warning",
  summary: "An Assay list names a class that no tool has.",
  doc: `A tool has only the classes that \`tool_classes\`, at the root of the same file, gives it, and they are compared exactly.`,
  example: {
    bad: `
tool_classes: { fetch: ["sink:network"] }
tools: { deny_classes: ["sink:netwrok"] }`,
    good: `
tool_classes: { fetch: ["sink:network"] }
tools: { deny_classes: ["sink:network"] }`,
  },
  checks: {
    *assay(policy) {
      const known = unique(policy.classes.map(({ text }) => text));
      for (const list of TOOL_LISTS) {
        for (const { node, text } of policy
          .classList(list)
          .strings()
          .filter(({ text }) => !known.includes(text))) {
          const meant = suggestionFor(text, known);
          const advice = text.includes("*")
            ? "A class is never a pattern; list each one."
            : 'Give it to a tool under "tool_classes", or remove it.';
          yield {
            at: node,
            message: `No tool has the class ${quote(text)}, so this entry of ${list}_classes applies to none. ${didYouMean(meant, advice)}`,
            fixes: [meant !== undefined && unsafeFix(`Change to ${quote(meant)}`, set(node, meant))],
          };
        }
      }
    },
  },
};
