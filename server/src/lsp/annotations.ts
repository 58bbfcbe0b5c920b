import type { CodeLens, InlayHint, InlayHintParams } from "vscode-languageserver/node";
import { tallyOf } from "../engine/analysis/preview/build";
import { isRefusedOtherwise, reasonsOf } from "../engine/analysis/preview/checks";
import { readableSessions } from "../engine/analysis/preview/half-typed";
import { labelsUsedBy, labelView } from "../engine/analysis/preview/lattice";
import type { LabelsUsed } from "../engine/analysis/preview/model";
import { describeLabelView, describeTally } from "../engine/analysis/preview/phrases";
import { type CallTrace, simulate } from "../engine/analysis/simulation/simulate";
import { groupBy } from "../engine/base/collections";
import { series, visible } from "../engine/base/wording";
import { refOf } from "../engine/formats/files/step";
import { policiesIn } from "../engine/formats/registry";
import { expectsOnlyLabels } from "../engine/formats/session";
import type { Checked } from "../engine/lint/checking/check";
import { explainDecision } from "../engine/monitor/explain";
import { toolsDeclaredIn } from "../engine/source/labelling/label-tools";
import { resultLabelInWords } from "../engine/source/results/words";
import type { Document, Node } from "../engine/syntax/document/document";
import { childAt, spanOf } from "../engine/syntax/document/locate";
import { toOffset, toPosition, toRange } from "./convert";
import { COPY_COMMAND, PREVIEW_COMMAND } from "./protocol";
import type { Services } from "./services";

const MOST_LENSES_ON_A_LINE = 3;

/** The context after a call, unless something other than labels decided it. */
function groundsOf({ verdict, after }: CallTrace, labels: LabelsUsed): string[] {
  if (isRefusedOtherwise(verdict)) return [reasonsOf(verdict).join(", ")];
  return labels === "none" ? [] : [describeLabelView(labelView(after, labels))];
}

/** A hint ends the line that names the tool, so that it splits no step. If another step starts there, it ends its own step. */
function hintOffsetOf(step: Node): number {
  const { lines, text } = step.document;
  const { end } = childAt(refOf(step)).syntax;
  const lineEnd = end + text.slice(end, lines.lineEndAt(end)).trimEnd().length;
  const next = step.parent?.at([Number(step.key) + 1]);
  return next?.exists && childAt(next).syntax.start < lineEnd ? childAt(step).syntax.end : lineEnd;
}

/** Each step's decision. A step that is half typed has none, and the hints below it say that they leave it out. */
export function inlayHints(
  { document, contents, kind }: Checked,
  { range }: InlayHintParams,
  context: Services,
): InlayHint[] {
  if (kind !== "session") return [];
  return readableSessions(document, contents.sessions, context.project.workspace.files()).flatMap(
    ({ session, unfinished }) => {
      const read = session.node.document;
      const from = toOffset(read, range.start);
      const to = toOffset(read, range.end);
      return (simulate(session)?.calls ?? []).flatMap((call) => {
        const offset = hintOffsetOf(call.node);
        if (offset < from || offset > to) return [];
        const missing = unfinished.filter((step) => step < call.step).map(String);
        const caveat =
          missing.length === 0 ? "" : ` without step${missing.length > 1 ? "s" : ""} ${series(missing, "and", 2)}`;
        const label = [call.verdict.decision + caveat, ...groundsOf(call, labelsUsedBy(session))].join(" · ");
        return [
          { position: toPosition(read, offset), label, paddingLeft: true, tooltip: visible(explainDecision(call)) },
        ];
      });
    },
  );
}

/** Each tool's result label in words. A server that labels nothing has no lenses, since all would say the same. */
function labelLenses(document: Document): CodeLens[] {
  const tools = toolsDeclaredIn(document).filter(({ declared }) => declared.server.mayLabel);
  // A loop or a wrapper may declare several tools on one line.
  const byLine = groupBy(tools, ({ declared }) => document.lines.lineStartAt(declared.anchor.start));
  return [...byLine.values()].flatMap((together) =>
    together.slice(0, MOST_LENSES_ON_A_LINE).map(({ tool, declared }) => {
      const title = `${together.length > 1 ? tool.subject : "Results"}: ${resultLabelInWords(declared).text}`;
      return { range: toRange(document, declared.anchor), command: { title: visible(title), command: "" } };
    }),
  );
}

export function codeLenses(checked: Checked, _: unknown, context: Services): CodeLens[] {
  const { document, contents } = checked;
  if (checked.kind === "source") return labelLenses(document);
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
      if (expectsOnlyLabels(session.node)) return [];
      const trace = simulate(session);
      return ["Preview flow", trace ? describeTally(tallyOf(trace)) : "cannot run"].map((title) =>
        lens(session.node, title, PREVIEW_COMMAND, context.editor.uriOf(document.path), index),
      );
    });
  const policies = policiesIn(contents, context.project.workspace.files()).flatMap((policy) => {
    const digest = policy.node.parent ? undefined : policy.snapshot()?.digest;
    return digest ? [lens(policy.node, `Copy digest ${digest.slice(0, 19)}…`, COPY_COMMAND, digest)] : [];
  });
  return [...sessions, ...policies];
}
