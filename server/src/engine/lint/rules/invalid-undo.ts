import { asList, isPointer, parsePointer } from "../../base/json";
import { suggestionFor } from "../../base/spelling";
import { didYouMean, quote } from "../../base/wording";
import type { Tool } from "../../mcp/definitions/tool";
import { withActionMetadata } from "../../mcp/definitions/tool-lists";
import { resolvePath } from "../../mcp/json-schema/members";
import type { Node } from "../../syntax/document/document";
import { remove, rename, set } from "../../syntax/edit/operations";
import { unsafeFix, type Report, type Rule } from "../rule";

function* againstOutput(argumentsFrom: Node, tool: Tool): Iterable<Report> {
  if (argumentsFrom.keys.length > 0 && !tool.outputSchema.exists) {
    yield {
      at: argumentsFrom,
      part: "key",
      severity: "info",
      message: '"argumentsFrom" points into structuredContent, which this tool does not describe. Add an outputSchema.',
    };
  }
  for (const { node, text } of argumentsFrom
    .members()
    .flatMap((member) => member.strings())
    .filter(({ text }) => isPointer(text))) {
    const resolved = resolvePath(tool.outputSchema.value, parsePointer(text));
    if (resolved.found !== false) continue;
    const meant = suggestionFor(resolved.key, resolved.known);
    const pointer = meant && text.replace(`/${resolved.key}`, () => `/${meant}`);
    const message = `The outputSchema has no ${quote(resolved.key)}, so the undo call would lack this argument. ${didYouMean(pointer, "Point at a member that results have.")}`;
    yield {
      at: node,
      severity: "warning",
      message,
      fixes: [pointer !== undefined && unsafeFix(`Change to ${quote(pointer)}`, set(node, pointer))],
    };
  }
}

function* againstUndoTool(argumentsFrom: Node, undoer: Tool): Iterable<Report> {
  for (const member of argumentsFrom.members()) {
    const resolved = resolvePath(undoer.inputSchema.value, [member.name]);
    if (resolved.found !== false) continue;
    const meant = suggestionFor(
      member.name,
      resolved.known.filter((name) => !argumentsFrom.has(name)),
    );
    const message = `${undoer.name} has no argument ${quote(member.name)}, so the undo call would fail. ${didYouMean(meant, "Name one of its arguments.")}`;
    yield {
      at: member,
      part: "key",
      severity: "warning",
      message,
      fixes: [meant !== undefined && unsafeFix(`Rename to ${quote(meant)}`, rename(member, meant))],
    };
  }
}

export const invalidUndo: Rule = {
  id: "invalid-undo",
  severity: "error",
  summary: "An `undo` promises something that cannot be done.",
  doc: `A host may skip a confirmation because a call can be undone. So \`undo\` is forbidden with the outcome \`irreversible\` and
means something only with \`consequential\`; its \`tool\` must be listed by the same server; and \`argumentsFrom\` must map that
tool's arguments to members of this tool's output.

The tool is looked for in the same list, or in the \`.snap\` files beside this one. For a single tool, or one page of a list, this
is not checked, since the other tool may be elsewhere.`,
  example: {
    bad: `
- name: archive
  inputSchema: { type: object }
  annotations:
    io.modelcontextprotocol/action-metadata: { outcome: irreversible, undo: { tool: restore } }
- { name: restore, inputSchema: { type: object } }`,
    good: `
- name: archive
  inputSchema: { type: object }
  annotations:
    io.modelcontextprotocol/action-metadata: { outcome: consequential, undo: { tool: restore } }
- { name: restore, inputSchema: { type: object } }`,
  },
  checks: {
    *label({ form, node }) {
      const undo = node.get("undo");
      const outcome = node.get("outcome");
      const outcomes = asList(outcome.value);
      if (form !== "action" || !undo.object || (outcomes.includes("consequential") && outcome.isList)) return;
      const removal = unsafeFix('Remove "undo"', remove(undo));
      const consequential = unsafeFix('Set the outcome to "consequential"', set(outcome, "consequential"));
      if (outcomes.includes("irreversible")) {
        const message =
          '"undo" is forbidden when the outcome is "irreversible": a host would offer to undo what cannot be undone. Remove it, or correct the outcome.';
        yield { at: undo, part: "key", message, fixes: [{ ...removal, safe: true }, consequential] };
      } else if (!outcome.exists || outcomes.includes("benign")) {
        const message = `"undo" means something only when the outcome is "consequential", and here it is ${outcome.exists ? quote(outcome.value) : "not given"}. Set the outcome, or remove "undo".`;
        yield {
          at: undo,
          part: "key",
          severity: "warning",
          message,
          fixes: [{ ...consequential, safe: true }, removal],
        };
      }
    },
    tool: (tool) => againstOutput(tool.actionMetadata.at(["undo", "argumentsFrom"]), tool),
    *toolList({ tools }, servedTools) {
      for (const undo of withActionMetadata(tools).map((tool) => tool.actionMetadata.get("undo"))) {
        const at = undo.get("tool");
        if (!at.string) continue;
        const served = servedTools();
        const undoer = (served ?? tools).find(({ name }) => name === at.string);
        if (undoer) yield* againstUndoTool(undo.get("argumentsFrom"), undoer);
        if (undoer || !served) continue;
        const meant = suggestionFor(
          at.string,
          served.flatMap(({ name }) => name ?? []),
        );
        const message = `This server lists no tool ${quote(at.string)}, so the call cannot be undone. ${didYouMean(meant, 'Name one of its tools, or remove "undo".')}`;
        yield { at, message, fixes: [meant !== undefined && unsafeFix(`Change to ${quote(meant)}`, set(at, meant))] };
      }
    },
  },
};
