import { suggestionFor } from "../../../base/spelling";
import { didYouMean, quote } from "../../../base/wording";
import { danglingTriggers, monitorRuleIds } from "../../../formats/assay/refusals";
import { set } from "../../../syntax/edit/operations";
import { unsafeFix, type Rule } from "../../rule";

export const danglingTrigger: Rule = {
  id: "dangling-trigger",
  severity: "error",
  summary: "An Assay kill-switch trigger names no monitor rule.",
  doc: `Assay refuses such a policy if it has a \`runtime_monitor\`. Without one the policy loads and the trigger never fires, which is
a warning.`,
  example: {
    bad: `
runtime_monitor:
  rules: [{ id: shadow, type: file_open, match: { path_globs: [/etc/shadow] } }]
kill_switch:
  triggers: [{ on_rule: shadows }]`,
    good: `
runtime_monitor:
  rules: [{ id: shadow, type: file_open, match: { path_globs: [/etc/shadow] } }]
kill_switch:
  triggers: [{ on_rule: shadow }]`,
  },
  checks: {
    assay: ({ node }) =>
      danglingTriggers(node).map((at) => {
        const refused = node.get("runtime_monitor").object !== undefined;
        const meant = suggestionFor(at.string ?? "", monitorRuleIds(node));
        return {
          at,
          severity: refused ? "error" : "warning",
          message: `No rule of runtime_monitor has the id ${quote(at.value)}, so ${refused ? "Assay does not load the policy" : "this trigger never fires"}. ${didYouMean(meant, "Add the rule, or remove the trigger.")}`,
          fixes: [meant !== undefined && unsafeFix(`Change to ${quote(meant)}`, set(at, meant))],
        };
      }),
  },
};
