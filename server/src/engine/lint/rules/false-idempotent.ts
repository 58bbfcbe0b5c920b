import { repetitionClue } from "../../mcp/behaviour/repetition-clues";
import type { Tool } from "../../mcp/definitions/tool";
import { toolsDeclaredIn } from "../../source/labelling/label-tools";
import { unknownPartsOf } from "../../source/unknown-parts";
import { set } from "../../syntax/edit/operations";
import { safeFix, type Report, type Rule } from "../rule";

function judge(tool: Tool): Report[] {
  const at = tool.hint("idempotentHint");
  const clue = at.value === true && tool.hint("readOnlyHint").value !== true && repetitionClue(tool);
  if (!clue) return [];
  const message = `${tool.subject} promises that a repeat changes nothing, but ${clue}, and no argument tells a repeat from a new call. A host that retries then does it twice; set "idempotentHint" to false, or take an idempotency key.`;
  return [{ at, message, fixes: [safeFix("Change to false", set(at, false))] }];
}

export const falseIdempotent: Rule = {
  id: "false-idempotent",
  severity: "warning",
  summary: "A tool says that a repeat changes nothing, but each call creates, sends or appends again.",
  doc: `Hosts may retry a call that has \`idempotentHint: true\`, so a lost answer becomes a second order or a second email.

A tool is left alone if it takes an idempotency key, if its description says what a repeat does, or if an argument names the thing
that it creates, as a path or a name does.`,
  example: {
    bad: `
name: send_email
inputSchema: { type: object, properties: { to: { type: string } } }
annotations: { idempotentHint: true }`,
    good: `
name: send_email
inputSchema: { type: object, properties: { to: { type: string } } }
annotations: { idempotentHint: false }`,
  },
  checks: {
    tool: (tool) => (tool.node.document.lifted ? [] : judge(tool)),
    // In source code, skip a tool whose arguments cannot all be read, because one of them may be an idempotency key.
    document: ({ document }) =>
      toolsDeclaredIn(document)
        .filter(({ tool }) => tool.hint("idempotentHint").value === true)
        .filter(({ declared }) => !unknownPartsOf(declared.syntax).some(({ name }) => name.endsWith("inputSchema")))
        .flatMap(({ tool }) => judge(tool)),
  },
};
