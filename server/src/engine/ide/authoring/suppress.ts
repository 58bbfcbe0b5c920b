import { escapeGlob } from "../../base/glob";
import { CONFIG_NAMES } from "../../formats/files/marker";
import type { Finding } from "../../lint/checking/finding";
import { IGNORE_DIRECTIVE } from "../../lint/checking/suppression-comments";
import type { Document } from "../../syntax/document/document";
import { childAt } from "../../syntax/document/locate";
import { insertion } from "../../syntax/document/text-edit";
import { append } from "../../syntax/edit/operations";
import { type Action, edit } from "./action";

/** A policy or session with one of these findings does not load, and to hide the finding would hide the reason. */
const UNSUPPRESSIBLE = new Set(["syntax-error", "unused-suppression", "missing-file", "unusable-file"]);

/** A comment within a string of several lines would become a part of the string, so it goes above the string. */
function startOfMarked(document: Document, { span }: Finding): number {
  const node = document.lifted ? undefined : document.nodeAt(span.start)?.node;
  return node?.string === undefined ? span.start : Math.min(childAt(node).syntax.start, span.start);
}

function byComment(document: Document, finding: Finding): Action {
  const { lines, format } = document;
  const { rule } = finding;
  const start = startOfMarked(document, finding);
  const comment = `${lines.indentAt(start)}${format === "yaml" || format === "python" ? "#" : "//"} ${IGNORE_DIRECTIVE} ${rule}${lines.eol}`;
  return {
    type: "edit",
    title: `Suppress ${rule} here`,
    document,
    changes: [{ rootIndex: 0, operations: [], edits: [insertion(lines.lineStartAt(start), comment)] }],
  };
}

/** `folder` ends with its separator, and is where a configuration goes if there is none. */
function byConfig(document: Document, { rule, tool }: Finding, config: Document | undefined, folder: string): Action[] {
  const base = config ? config.path.slice(0, -config.name.length) : folder;
  const file = `/${document.path
    .slice(base.length)
    .replaceAll("\\", "/")
    .replace(/[*?[\]]/g, "\\$&")}`;
  const entry = { rule, ...(tool !== undefined && { tool: escapeGlob(tool) }), file };
  const title = `Suppress ${rule} ${tool === undefined ? "in this file" : `for ${tool}`}, in ${config?.name ?? CONFIG_NAMES[0]}`;
  if (!config)
    return [
      { type: "create", title, newFile: base + CONFIG_NAMES[0], data: { labelwright: "config/v1", suppress: [entry] } },
    ];
  const [root] = config.roots;
  return root?.object ? [edit(title, root, ...append(root.get("suppress"), [entry]))] : [];
}

export function suppress(
  document: Document,
  finding: Finding,
  config: Document | undefined,
  folder: string | undefined,
): Action[] {
  if (UNSUPPRESSIBLE.has(finding.rule)) return [];
  const holdsComments =
    document.format === "yaml" ||
    document.lifted !== undefined ||
    (document.format === "json" && (document.comments.length > 0 || document.name.endsWith(".jsonc")));
  return [
    ...(holdsComments ? [byComment(document, finding)] : []),
    ...(config || folder ? byConfig(document, finding, config, folder ?? "") : []).map((action) => ({
      ...action,
      inBackground: true,
    })),
  ];
}
