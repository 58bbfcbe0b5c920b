import type { WhatIfPreview } from "../engine/analysis/preview/model";
import { previewSupposing, renumbered } from "../engine/analysis/preview/what-if";
import { writeSupposed } from "../engine/analysis/what-if/as-text";
import { outlineOf } from "../engine/analysis/what-if/step-outline";
import { loadSession, type Session } from "../engine/formats/session";
import { toPath } from "./convert";
import type { PreviewParams, PreviewResult } from "./protocol";
import type { Services } from "./services";

function sessionAt({ uri, index = 0 }: PreviewParams, { project }: Services): Session | undefined {
  const node = project.current(toPath(uri))?.contents.sessions[index];
  return node && loadSession(node, project.workspace.files());
}

export function previewOf(params: PreviewParams, context: Services): PreviewResult {
  const session = sessionAt(params, context);
  if (!session) {
    const broken = context.project.current(toPath(params.uri))?.document.problems.length;
    return broken ? { ...EMPTY, blockers: [{ text: "The session has a syntax error." }] } : null;
  }
  const preview = previewSupposing(session, params);
  return { ...preview, links: preview.links.map((link) => ({ ...link, path: context.editor.uriOf(link.path) })) };
}

const EMPTY: Omit<WhatIfPreview, "blockers"> = {
  whatIf: [],
  setAside: [],
  caveats: [],
  labels: "none",
  title: "",
  links: [],
  steps: [],
  ladders: [],
  lanes: [],
  tally: { allow: 0, ask: 0, deny: 0, failedExpectations: 0 },
};

export function whatIfText(params: PreviewParams, context: Services): string | null {
  const session = sessionAt(params, context);
  return (session && writeSupposed(session, renumbered(params, outlineOf(session.node)))?.source) ?? null;
}
