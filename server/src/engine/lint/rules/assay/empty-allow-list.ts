import { quote } from "../../../base/wording";
import { TOOL_LISTS } from "../../../formats/assay/policy";
import { remove } from "../../../syntax/edit/operations";
import { unsafeFix, type Rule } from "../../rule";

export const emptyAllowList: Rule = {
  id: "empty-allow-list",
  severity: "warning",
  summary: "An Assay allow list has no entries.",
  doc: `The two ways to write an empty list mean opposite things. With \`allow: []\`, every tool is denied. With \`allow:\` and nothing
after it, as when the entries are commented out, there is no list and every tool passes.

Neither is reported while another allow list has entries, or where \`deny: ["*"]\` shows that denying everything is meant.
Nor is a null in the output of \`assay policy fmt\`, which writes out every member.`,
  example: {
    bad: `
version: "2.0"
tools:
  allow:
  # - read_file`,
    good: `
version: "2.0"
tools:
  allow: [read_file]`,
  },
  checks: {
    *assay(policy) {
      const { allowLists } = policy;
      if (
        allowLists.some((list) => list.items().length > 0) ||
        policy.patterns("deny").some(({ text }) => /^\*+$/.test(text))
      )
        return;
      for (const at of allowLists)
        yield {
          at,
          message: `An empty allow list denies every tool. List the tools to allow or, if that is meant, say so with deny: ["*"].`,
        };

      const formatted = TOOL_LISTS.every((list) => policy.classList(list).exists);
      if (allowLists.length > 0 || formatted) return;
      for (const at of [...policy.nameLists("allow"), policy.classList("allow")].filter(({ value }) => value === null))
        yield {
          at,
          part: "key",
          message: `${quote(at.name)} is null, which is no list at all, so every tool that is not denied passes. List the tools to allow, or remove the key.`,
          fixes: [unsafeFix(`Remove ${quote(at.name)}`, remove(at))],
        };
    },
  },
};
