import { type CodeAction, CodeActionKind, type CodeActionParams } from "vscode-languageserver/node";
import type { Document } from "../engine/document/document";
import { applyChanges } from "../engine/edit/apply";
import type { Checked } from "../engine/lint/check";
import type { Workspace } from "../workspace/workspace";
import { editBetween, toOffset } from "./convert";
import { toDiagnostic } from "./diagnostics";
import type { Editor } from "./editor";

export const FIX_ALL = `${CodeActionKind.SourceFixAll}.labelwright`;
/** Each fix is tried on the text before it is offered, so selecting a whole file must not try them all. */
const MOST_FINDINGS = 20;

export function codeActions(
  { document, findings }: Checked,
  { range, context }: CodeActionParams,
  workspace: Workspace,
  editor: Editor,
): CodeAction[] {
  const wants = (kind: string): boolean => context.only?.some((only) => `${kind}.`.startsWith(`${only}.`)) ?? true;
  const action = (
    title: string,
    kind: string,
    after: Document | undefined,
    rest: Partial<CodeAction> = {},
  ): CodeAction[] =>
    after && after.text !== document.text
      ? [{ title, kind, edit: editor.workspaceEdit([[document.path, [editBetween(document, after)]]]), ...rest }]
      : [];

  const [start, end] = [toOffset(document, range.start), toOffset(document, range.end)];
  const here = wants(CodeActionKind.QuickFix)
    ? findings.filter(({ span }) => span.start <= end && start <= span.end).slice(0, MOST_FINDINGS)
    : [];
  const quickFixes = here.flatMap((finding) =>
    finding.fixes.flatMap(({ title, safe, operations, edits }) =>
      action(
        title,
        CodeActionKind.QuickFix,
        applyChanges(document, [{ rootIndex: finding.rootIndex, operations, edits }]),
        {
          diagnostics: [toDiagnostic(document, finding)],
          isPreferred: safe,
        },
      ),
    ),
  );
  // Unasked, it would be computed at every move of the cursor.
  const fixAll =
    context.only && wants(FIX_ALL)
      ? action("Apply all safe Labelwright fixes", FIX_ALL, workspace.fixed(document))
      : [];
  return [...quickFixes, ...fixAll];
}
