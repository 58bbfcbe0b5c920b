import { strongestClue } from "../../mcp/behaviour/clues";
import { becomeWriter } from "../../mcp/behaviour/becoming-writer";
import { fix, type Rule } from "../rule";

export const falseReadOnly: Rule = {
  id: "false-read-only",
  severity: "warning",
  summary: "A tool says that it is read-only, but its definition shows that it writes.",
  doc: `Hosts run read-only tools without asking, even after reading untrusted text. Any of these counts against the hint:

- the name's verb writes, and the description does not open with one that reads or previews;
- the description says that the tool writes, saves a file, types or clicks;
- it runs the caller's code, any SQL, or a job, and does not say that this is read-only;
- an argument such as \`action\` or \`method\` can be \`delete\` or the like, unless it only filters;
- an argument names a file to save to, or is a switch that writes, such as \`fix\` or \`overwrite\`.

In \`list_test_runs\` and \`get_deleted_items\` the verb is the first, and they pass. The words are English, and are data, in
\`server/src/engine/knowledge/verbs.json\`. The fix is applied unasked only where the tool can destroy something.
[Accuracy](../accuracy.md) says how many lies this catches.`,
  example: {
    bad: `
name: delete_note
inputSchema: { type: object }
annotations: { readOnlyHint: true }`,
    good: `
name: delete_note
inputSchema: { type: object }
annotations: { readOnlyHint: false }`,
  },
  checks: {
    *tool(tool) {
      const at = tool.hint("readOnlyHint");
      const clue = at.value === true && strongestClue(tool);
      if (!clue) return;
      const message = `${tool.subject} is marked read-only, but ${clue.says}. Hosts run such tools without asking; set "readOnlyHint" to false.`;
      yield { at, message, fixes: [fix("Change to false", { safe: clue.harm === "destroys" }, ...becomeWriter(tool))] };
    },
  },
};
