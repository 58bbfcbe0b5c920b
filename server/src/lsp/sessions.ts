import type { CodeLens } from "vscode-languageserver/node";
import { spanOf } from "../engine/document/locate";
import { loadSession } from "../engine/flow/session";
import { simulate } from "../engine/flow/simulate";
import type { Checked } from "../engine/lint/check";
import { buildPreview } from "../engine/preview/build";
import { visible } from "../engine/wording";
import type { Workspace } from "../workspace/workspace";
import { toRange } from "./convert";
import type { Editor } from "./editor";
import { PREVIEW_COMMAND, type PreviewResult, type SessionEntry } from "./protocol";

export function sessionsIn({ document, survey }: Checked, editor: Editor): SessionEntry[] {
  return survey.sessions.map((node, index) => ({
    uri: editor.uriOf(document.path),
    index,
    title: visible(node.get("title").string ?? document.name),
  }));
}

export function previewOf({ survey }: Checked, index: number, workspace: Workspace, editor: Editor): PreviewResult {
  const node = survey.sessions[index];
  if (!node) return null;
  const session = loadSession(node, workspace.files());
  const preview = buildPreview(session, simulate(session));
  return { ...preview, links: preview.links.map((link) => ({ ...link, path: editor.uriOf(link.path) })) };
}

export function codeLenses({ document, survey }: Checked, editor: Editor): CodeLens[] {
  return survey.sessions.map((node, index) => ({
    range: toRange(document, spanOf(node.get("labelwright"), "key")),
    command: { title: "Preview flow", command: PREVIEW_COMMAND, arguments: [editor.uriOf(document.path), index] },
  }));
}
