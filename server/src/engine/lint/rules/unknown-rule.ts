import { suggestionFor } from "../../base/spelling";
import { didYouMean, quote } from "../../base/wording";
import { rename, set } from "../../syntax/edit/operations";
import { unsafeFix, type Rule } from "../rule";

export const unknownRule: Rule = {
  id: "unknown-rule",
  severity: "warning",
  summary: "The configuration names a rule that does not exist.",
  doc: `The setting then does nothing. The rest of the configuration still counts, so one that was written for a newer release
keeps working.`,
  example: {
    file: ".labelwright.yaml",
    bad: "rules: { absent-hint: off }",
    good: "rules: { absent-hints: off }",
  },
  checks: {
    *config(config, ruleIds) {
      const keys = config
        .get("rules")
        .members()
        .map((node) => ({ node, text: node.name, isKey: true }));
      const values = config
        .get("suppress")
        .items()
        .flatMap((entry) => entry.get("rule").strings())
        .map((value) => ({ ...value, isKey: false }));
      for (const { node, text, isKey } of [...keys, ...values].filter(({ text }) => !ruleIds.includes(text))) {
        const meant = suggestionFor(text, ruleIds);
        yield {
          at: node,
          part: isKey ? "key" : "value",
          message: `There is no rule ${quote(text)}, so this does nothing. ${didYouMean(meant, "`labelwright explain` lists them.")}`,
          fixes: [
            meant !== undefined &&
              !node.sibling(meant).exists &&
              unsafeFix(`Change to ${quote(meant)}`, isKey ? rename(node, meant) : set(node, meant)),
          ],
        };
      }
    },
  },
};
