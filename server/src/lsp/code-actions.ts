import { dirname, isAbsolute, sep } from "node:path";
import { type CodeAction, CodeActionKind, type CodeActionParams, type WorkspaceEdit } from "vscode-languageserver/node";
import { stringify } from "yaml";
import type { Action } from "../engine/assist/authoring/action";
import { addEntries } from "../engine/assist/authoring/entries";
import { makeEvidence } from "../engine/assist/authoring/evidence";
import { pinDecisions } from "../engine/assist/authoring/expectations";
import { addLabels } from "../engine/assist/authoring/labels";
import { pinTools } from "../engine/assist/authoring/pins";
import { suppress } from "../engine/assist/authoring/suppress";
import type { Document } from "../engine/document/document";
import { applyChanges } from "../engine/edit/apply";
import { isUnreadable } from "../engine/files";
import type { Checked } from "../engine/lint/check";
import type { Finding } from "../engine/lint/finding";
import { visible } from "../engine/wording";
import { isWithin } from "../workspace/paths";
import type { Context } from "./context";
import { editBetween, toOffset } from "./convert";
import { toDiagnostic } from "./diagnostics";

const FIX_ALL = `${CodeActionKind.SourceFixAll}.labelwright`;
export const ACTION_KINDS = [CodeActionKind.QuickFix, CodeActionKind.RefactorRewrite, FIX_ALL];
/** Each fix is tried on the text before it is offered, so selecting a whole file must not try them all. */
const MOST_FINDINGS = 20;

function editTo(before: Document, after: Document | undefined, { editor }: Context): WorkspaceEdit | undefined {
  return after && after.text !== before.text
    ? editor.workspaceEdit([[before.path, [editBetween(before, after)]]])
    : undefined;
}

function editFor(action: Action, context: Context): WorkspaceEdit | undefined {
  if ("document" in action) return editTo(action.document, applyChanges(action.document, action.changes), context);
  const { newFile, data } = action;
  const existing = context.project.workspace.store.get(newFile);
  const text = newFile.endsWith(".json") ? `${JSON.stringify(data, null, 2)}\n` : stringify(data);
  return isAbsolute(newFile) && isUnreadable(existing) && existing.missing
    ? context.editor.creation(newFile, text)
    : undefined;
}

function offer(action: Action, kind: string, context: Context, rest: Partial<CodeAction> = {}): CodeAction[] {
  const edit = editFor(action, context);
  return edit ? [{ title: visible(action.title), kind, edit, ...rest }] : [];
}

function quickFixes(document: Document, findings: Finding[], context: Context): CodeAction[] {
  const { workspace } = context.project;
  const root = workspace.roots
    .filter((folder) => isWithin(folder, document.path))
    .sort((a, b) => b.length - a.length)[0];
  const folder = isAbsolute(document.path) ? (root ?? dirname(document.path)) + sep : undefined;
  const about = (finding: Finding): Partial<CodeAction> => ({ diagnostics: [toDiagnostic(document, finding)] });
  const fixes = findings.flatMap((finding) =>
    finding.fixes.flatMap(({ title, safe, operations, edits }) =>
      offer(
        { title, document, changes: [{ rootIndex: finding.rootIndex, operations, edits }] },
        CodeActionKind.QuickFix,
        context,
        { ...about(finding), isPreferred: safe },
      ),
    ),
  );
  const suppressions = findings.flatMap((finding) =>
    suppress(document, finding, workspace.files().configFor(document.path), folder).flatMap((action) =>
      offer(action, CodeActionKind.QuickFix, context, about(finding)),
    ),
  );
  return [...fixes, ...suppressions];
}

function authoring(checked: Checked, offset: number, context: Context): CodeAction[] {
  const node = checked.kind !== "source" && checked.document.problems.length === 0 && checked.document.nodeNear(offset);
  if (!node) return [];
  const around = context.around(checked);
  const actions = [
    ...addLabels(node, around),
    ...makeEvidence(node, around),
    ...addEntries(node, around, context.policies),
    ...pinDecisions(node, around),
    ...pinTools(node, around),
  ];
  return actions.flatMap((action) => offer(action, CodeActionKind.RefactorRewrite, context));
}

export function codeActions(
  checked: Checked,
  { range, context: { only } }: CodeActionParams,
  context: Context,
): CodeAction[] {
  const { document, findings } = checked;
  const wants = (kind: string): boolean => only?.some((wanted) => `${kind}.`.startsWith(`${wanted}.`)) ?? true;
  const [start, end] = [toOffset(document, range.start), toOffset(document, range.end)];
  const here = findings.filter(({ span }) => span.start <= end && start <= span.end).slice(0, MOST_FINDINGS);
  // Unasked, this would be computed at every move of the cursor.
  const fixAll =
    only && wants(FIX_ALL) ? editTo(document, context.project.workspace.fixed(document), context) : undefined;
  return [
    ...(wants(CodeActionKind.QuickFix) ? quickFixes(document, here, context) : []),
    ...(wants(CodeActionKind.RefactorRewrite) ? authoring(checked, start, context) : []),
    ...(fixAll ? [{ title: "Apply all safe Labelwright fixes", kind: FIX_ALL, edit: fixAll }] : []),
  ];
}
