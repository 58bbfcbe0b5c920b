import { strongestClue } from "../../mcp/behaviour/clues";
import { set } from "../../syntax/edit/operations";
import { fix, type Rule } from "../rule";

export const falseNonDestructive: Rule = {
  id: "false-non-destructive",
  severity: "warning",
  summary: "A tool says that it only adds, but its definition shows that it deletes or overwrites.",
  doc: `\`destructiveHint: false\` promises additive updates only, and hosts ask less because of it. A tool's worst action sets the hint.

Deleting, removing, clearing, overwriting, updating many things at once, and running the caller's code are warnings, whether the
name, the description, an action or a switch such as \`dropTarget\` shows them. Updating or renaming one thing, or removing a label,
loses a value too, but authors differ on whether that is destructive, so it is an info.`,
  example: {
    bad: `
name: rename_table
inputSchema: { type: object, properties: { dropTarget: { type: boolean } } }
annotations: { destructiveHint: false }`,
    good: `
name: rename_table
inputSchema: { type: object, properties: { dropTarget: { type: boolean } } }
annotations: { destructiveHint: true }`,
  },
  checks: {
    *tool(tool) {
      const at = tool.hint("destructiveHint");
      const clue = at.value === false && tool.hint("readOnlyHint").value !== true && strongestClue(tool);
      if (!clue || clue.harm === "adds") return;
      const certain = clue.harm === "destroys";
      const advice = certain
        ? 'Hosts then ask less before data is lost; set "destructiveHint" to true.'
        : 'If what it replaces is lost, set "destructiveHint" to true.';
      yield {
        at,
        severity: certain ? "warning" : "info",
        message: `${tool.subject} promises only to add, but ${clue.says}. ${advice}`,
        fixes: [fix("Change to true", { safe: certain }, set(at, true))],
      };
    },
  },
};
