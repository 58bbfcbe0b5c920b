import { suggestionFor } from "../../../base/spelling";
import { didYouMean, quote } from "../../../base/wording";
import { manifestWith } from "../../../formats/agents/example";
import { append, isVacant, set } from "../../../syntax/edit/operations";
import { unsafeFix, type Rule } from "../../rule";

export const undeclaredDataClass: Rule = {
  id: "undeclared-data-class",
  severity: "error",
  summary: "A tool's data class is in neither `reads` nor `writes`.",
  doc: `agentic-auth refuses such a manifest. Adding the class widens what the agent may touch, so no fix is safe.`,
  example: {
    bad: manifestWith("  tools: [{ ref: mcp://bank/read, data_classes: [account] }]"),
    good: manifestWith("  tools: [{ ref: mcp://bank/read, data_classes: [accounts] }]"),
  },
  checks: {
    agent: ({ undeclaredClasses, classes, spec }) =>
      undeclaredClasses.map(({ node, text }) => {
        const meant = suggestionFor(
          text,
          classes.map((known) => known.text),
        );
        const lists = ["reads", "writes"]
          .map((key) => spec.at(["data_classes", key]))
          .filter((list) => list.isList || isVacant(list));
        return {
          at: node,
          message: `The agent neither reads nor writes ${quote(text)}, so the manifest is refused. ${didYouMean(meant, 'Add it under "data_classes".')}`,
          fixes: [
            meant !== undefined && unsafeFix(`Change to ${quote(meant)}`, set(node, meant)),
            ...lists.map((list) => unsafeFix(`Add ${quote(text)} to ${list.name}`, ...append(list, [text]))),
          ],
        };
      }),
  },
};
