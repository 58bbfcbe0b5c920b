import type { CodeLens, InlayHint, InlayHintParams } from "vscode-languageserver/node";
import { childAt, spanOf } from "../engine/document/locate";
import type { Node } from "../engine/document/node";
import { refOf } from "../engine/flow/call";
import { explainDecision } from "../engine/flow/explain";
import { policiesIn } from "../engine/flow/policy-formats";
import { simulate } from "../engine/flow/simulate";
import type { Checked } from "../engine/lint/check";
import { tallyOf } from "../engine/preview/build";
import { labelView } from "../engine/preview/lattice";
import { describeLabelView, describeTally } from "../engine/preview/phrases";
import { visible } from "../engine/wording";
import type { Context } from "./context";
import { toOffset, toPosition, toRange } from "./convert";
import { COPY_COMMAND, PREVIEW_COMMAND } from "./protocol";

/** Each step's decision, and the context after it. */
export function inlayHints(checked: Checked, { range }: InlayHintParams, context: Context): InlayHint[] {
  const { document } = checked;
  const [from, to] = [toOffset(document, range.start), toOffset(document, range.end)];
  return context
    .around(checked)
    .sessions()
    .flatMap((session) => {
      const trace = simulate(session);
      return (trace?.calls ?? []).flatMap((call) => {
        const { end } = childAt(refOf(call.node)).syntax;
        if (end < from || end > to) return [];
        const label = `${call.verdict.decision} · ${describeLabelView(labelView(call.after))}`;
        return [
          {
            position: toPosition(document, end),
            label,
            paddingLeft: true,
            tooltip: visible(explainDecision(call)),
          },
        ];
      });
    });
}

export function codeLenses(checked: Checked, _: unknown, context: Context): CodeLens[] {
  const { document, survey } = checked;
  const lens = (root: Node, title: string, command: string, ...given: unknown[]): CodeLens => ({
    range: toRange(
      document,
      spanOf(root.has("labelwright") ? root.get("labelwright") : (root.members()[0] ?? root), "key"),
    ),
    command: { title, command, arguments: given },
  });
  const sessions = context
    .around(checked)
    .sessions()
    .flatMap((session, index) => {
      const trace = simulate(session);
      return ["Preview flow", trace ? describeTally(tallyOf(trace)) : "cannot run"].map((title) =>
        lens(session.node, title, PREVIEW_COMMAND, context.editor.uriOf(document.path), index),
      );
    });
  const policies = policiesIn(survey, context.project.workspace.files()).flatMap((policy) => {
    const digest = policy.node.parent ? undefined : policy.snapshot()?.digest;
    return digest ? [lens(policy.node, `Copy digest ${digest.slice(0, 19)}…`, COPY_COMMAND, digest)] : [];
  });
  return [...sessions, ...policies];
}
