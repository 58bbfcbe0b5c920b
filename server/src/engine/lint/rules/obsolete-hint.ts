import { quote } from "../../base/wording";
import { TRUST_ANNOTATIONS } from "../../knowledge/namespaces";
import { OLDER_HINTS } from "../../mcp/definitions/labels";
import type { Node } from "../../syntax/document/document";
import { isVacant, move, removeAndTidy, set } from "../../syntax/edit/operations";
import { type Fix, fix, unsafeFix, type Report, type Rule } from "../rule";

const SUCCESSORS = new Map([
  ["openWorldHint", "untrusted"],
  ["privateHint", "sensitive"],
  ["sensitiveHint", "sensitive"],
]);
const NO_SUCCESSOR = "The present drafts have nothing in its place; keep it only for hosts that you know read it.";

function report(hint: Node, advice: string, ...fixes: (Fix | false)[]): Report {
  return {
    at: hint,
    part: "key",
    message: `${quote(hint.name)} comes from SEP-1913, and hosts that follow the present drafts ignore it. ${advice}`,
    fixes,
  };
}

function onResult(hint: Node, meta: Node): Report {
  const successor = SUCCESSORS.get(hint.name);
  if (!successor) return report(hint, NO_SUCCESSOR);
  if (hint.value === false)
    return report(
      hint,
      `Leave it out, or vouch for the result with ${quote(successor)}: false in a trust annotation.`,
      unsafeFix(`Remove ${quote(hint.name)}`, removeAndTidy(hint)),
    );
  const target = meta.at([TRUST_ANNOTATIONS, successor]);
  const exact = hint.name === "openWorldHint" && hint.value === true;
  const operations = [...(target.value === true ? [] : [set(target, true)]), removeAndTidy(hint)];
  return report(
    hint,
    `Write ${quote(successor)}: true in a trust annotation.`,
    (target.exists || isVacant(target)) &&
      fix(`Replace with ${quote(successor)}: true`, { safe: exact }, ...operations),
  );
}

export const obsoleteHint: Rule = {
  id: "obsolete-hint",
  severity: "warning",
  summary: "A result, request or tool has a trust hint of SEP-1913.",
  doc: `| Hint | Becomes | Fix |
|---|---|---|
| a result's \`openWorldHint: true\` | \`untrusted: true\` | safe. A tool's \`openWorldHint\` is current, and is never touched |
| a result's \`privateHint\` or \`sensitiveHint\` | \`sensitive: true\` | offered; the level is lost |
| a tool's \`privateHint\` or \`sensitiveHint\` | \`returnMetadata.sensitivity\` | offered; you choose the word |
| \`maliciousActivityHint\`, \`attribution\`, anything on a request | nothing | none |

A simulation still honours the hints that make a result private or untrusted.`,
  example: {
    bad: `
content: [{ type: text, text: A web page }]
_meta:
  annotations: { openWorldHint: true }`,
    good: `
content: [{ type: text, text: A web page }]
_meta:
  io.modelcontextprotocol/trust-annotations: { untrusted: true }`,
  },
  replacesFormatProblem: true,
  checks: {
    *label({ form, node, owner: labelOwner }) {
      if (form !== "older-hints" || !node.parent) return;
      const owner = node.parent.parent;
      const isRequest = owner?.name === "params" || owner?.has("arguments");
      for (const hint of node.members().filter(({ name }) => OLDER_HINTS.includes(name)))
        yield isRequest || labelOwner?.kind === "tool" ? report(hint, NO_SUCCESSOR) : onResult(hint, node.parent);
    },
    *tool({ annotations, actionMetadata }) {
      const target = actionMetadata.at(["returnMetadata", "sensitivity"]);
      for (const hint of annotations
        .members()
        .filter(({ name }) => OLDER_HINTS.includes(name) && name !== "openWorldHint")) {
        const words = hint.value !== false && isVacant(target) ? ["confidential", "personal"] : [];
        const fixes = words.map((word) =>
          unsafeFix(`Replace with the sensitivity ${quote(word)}`, ...move(hint, target, word)),
        );
        yield SUCCESSORS.has(hint.name)
          ? report(hint, "Say what results hold in the action metadata's returnMetadata.sensitivity.", ...fixes)
          : report(hint, NO_SUCCESSOR);
      }
    },
  },
};
