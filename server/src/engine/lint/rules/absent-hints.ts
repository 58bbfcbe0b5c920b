import { quote, series } from "../../base/wording";
import { HINT_DEFAULTS } from "../../knowledge/protocol";
import { seemsToRead, strongestClue } from "../../mcp/behaviour/clues";
import { lacksHint, toolsDeclaredIn } from "../../source/labelling/label-tools";
import { isVacant, set } from "../../syntax/edit/operations";
import { unsafeFix, type Rule } from "../rule";

export const absentHints: Rule = {
  id: "absent-hints",
  severity: "info",
  summary: "A tool leaves hints out, so the strictest defaults apply.",
  doc: `Without hints, a tool counts as one that writes, may destroy data, is unsafe to repeat and deals with the outside world, so
hosts ask before every call. There is one finding for each tool, which names the defaults that apply. Source code gets one
for each file, whose fix [proposes the hints](../source.md#label-a-whole-server).

A read-only tool needs no \`destructiveHint\`, and a tool that lacks only \`idempotentHint\` is not reported. Nor are file formats that
have no place for hints, or that drop false ones. \`--fix\` does not write the defaults out, since they would look like your decision.`,
  example: {
    bad: `
name: list_notes
inputSchema: { type: object }`,
    good: `
name: list_notes
inputSchema: { type: object }
annotations: { readOnlyHint: true, openWorldHint: false }`,
  },
  checks: {
    *document({ document }) {
      const lacking = toolsDeclaredIn(document).filter(({ tool, declared }) => {
        const needed = tool.hint("readOnlyHint").value === true ? [] : (["readOnlyHint", "destructiveHint"] as const);
        return (
          tool.name !== undefined && [...needed, "openWorldHint" as const].some((hint) => lacksHint(declared, hint))
        );
      });
      const [first] = lacking;
      if (!first) return;
      const names = series(
        lacking.map(({ tool }) => tool.subject),
        "and",
        4,
      );
      yield {
        at: first.tool.node.get("name"),
        span: first.declared.anchor,
        message: `${names} ${lacking.length === 1 ? "leaves" : "leave"} hints out, so the strictest defaults apply. \`labelwright label\` proposes them from the code.`,
        fixes: [{ ...unsafeFix("Propose hints for the tools in this file"), purpose: "propose hints" }],
      };
    },
    *tool(tool) {
      const { annotations, traits, name } = tool;
      if (tool.node.document.lifted) return;
      if (name === undefined || traits.omitsFalseHints || (traits.summary && !annotations.exists)) return;
      const readOnly = tool.hint("readOnlyHint");
      const absent = HINT_DEFAULTS.filter(
        ({ hint }) => isVacant(tool.hint(hint)) && (readOnly.value !== true || hint === "openWorldHint"),
      );
      if (absent.every(({ hint }) => hint === "idempotentHint")) return;

      const clue = absent.some(({ hint }) => hint === "destructiveHint") ? strongestClue(tool) : undefined;
      const reads = !readOnly.exists && seemsToRead(tool);
      const advice =
        clue?.harm === "destroys"
          ? `Since ${clue.says}, say so explicitly.`
          : reads
            ? "If it only reads, say so."
            : "Say what is true of it.";
      const lacks =
        absent.length === HINT_DEFAULTS.length
          ? "hints"
          : series(
              absent.map(({ hint }) => quote(hint)),
              "or",
            );
      yield {
        at: annotations.exists ? annotations : tool.node.get("name"),
        part: annotations.exists ? "key" : "value",
        message: `${name} has no ${lacks}, so by default it ${series(absent.map(({ meaning }) => meaning))}. ${advice}`,
        fixes: [
          reads && unsafeFix("Mark it read-only", set(readOnly, true)),
          unsafeFix("Write out the defaults", ...absent.map(({ hint, value }) => set(tool.hint(hint), value))),
        ],
      };
    },
  },
};
