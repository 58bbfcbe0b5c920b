import { ACTION_METADATA } from "../../knowledge/namespaces";
import type { LabelOwner, LabelSite } from "../../mcp/definitions/labels";
import { resultAt } from "../../mcp/definitions/results";
import { onlyTightens } from "../../mcp/definitions/tightening";
import type { Node } from "../../syntax/document/document";
import { isVacant, move, removeAndTidy } from "../../syntax/edit/operations";
import { type Fix, fix, unsafeFix, type Report, type Rule } from "../rule";

function moveTo(label: LabelSite, container: Node): Fix | false {
  const target = container.get(label.node.name);
  return (
    isVacant(target) && fix(`Move to ${container.name}`, { safe: onlyTightens(label) }, ...move(label.node, target))
  );
}

/** Moves a result's label that stands on a tool into `returnMetadata`, which describes all of the tool's results. */
function toReturnMetadata({ node }: LabelSite, tool: Node): Fix | false {
  const sensitive = node.get("sensitive").value === true || node.get("confidentiality").value === "private";
  const untrusted = node.get("untrusted").value === true || node.get("integrity").value === "untrusted";
  const container =
    tool.get("_meta").has(ACTION_METADATA) && !tool.get("annotations").has(ACTION_METADATA) ? "_meta" : "annotations";
  const target = tool.at([container, ACTION_METADATA, "returnMetadata"]);
  const value = { ...(untrusted && { source: "open-world" }), ...(sensitive && { sensitivity: "confidential" }) };
  const lossless = node.keys.length === Object.keys(value).length;
  return (
    (sensitive || untrusted) &&
    isVacant(target) &&
    fix("Declare it in returnMetadata", { safe: lossless }, ...move(node, target, value))
  );
}

function judge(label: LabelSite, owner: LabelOwner): Omit<Report, "at"> | undefined {
  const { form, node } = label;
  const depth = node.path.length - owner.node.path.length;
  const container = depth === 2 ? node.parent?.name : undefined;
  const removal = unsafeFix("Remove the label", removeAndTidy(node));

  if (form === "action") {
    if (owner.kind !== "tool")
      return {
        message:
          "Action metadata describes a tool, so no host looks for it on a result. Put it in the annotations of the tool's definition.",
        fixes: [removal],
      };
    if (container === "annotations" || container === "_meta") return undefined;
    return {
      message: 'Hosts look for action metadata only in a tool\'s "annotations" or "_meta". Move it there.',
      fixes: [moveTo(label, owner.node.get("annotations"))],
    };
  }
  if (owner.kind === "tool") {
    const message =
      "This label describes one result, so no host reads it on a tool definition. Put it in the _meta of each result, or say what holds for all of them in the action metadata's returnMetadata.";
    return { message, fixes: [toReturnMetadata(label, owner.node), removal] };
  }
  if (container === "_meta" || (container === "meta" && resultAt(owner.node).dumped)) return undefined;
  return {
    message: `Hosts look for this label only directly in the "_meta" of a ${owner.kind === "block" ? "content block" : "result"}, so here it is lost. Move it there.`,
    fixes: [moveTo(label, owner.node.get("_meta"))],
  };
}

export const misplacedLabel: Rule = {
  id: "misplaced-label",
  severity: "warning",
  summary: "A label stands where no host looks for it.",
  doc: `| Label | Its place |
|---|---|
| trust annotation, \`ifc\`, path map | the \`_meta\` of a result or of a content block |
| action metadata | the \`annotations\` or \`_meta\` of a tool |

A label with no tool or result around it, as in an excerpt, is not reported.`,
  example: {
    bad: `
content: [{ type: text, text: Salaries }]
annotations:
  io.modelcontextprotocol/trust-annotations: { sensitive: true }`,
    good: `
content: [{ type: text, text: Salaries }]
_meta:
  io.modelcontextprotocol/trust-annotations: { sensitive: true }`,
  },
  checks: {
    *label(label) {
      const judged =
        label.owner && label.form !== "obsolete-fides" && label.form !== "older-hints" && judge(label, label.owner);
      if (judged) yield { at: label.node, part: "key", ...judged };
    },
  },
};
