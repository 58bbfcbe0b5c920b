import { dirname, isAbsolute, sep } from "node:path";
import {
  type ClientCapabilities,
  type CodeAction,
  CodeActionKind,
  type CodeActionParams,
  type Command,
  type WorkspaceEdit,
} from "vscode-languageserver/node";
import { stringify } from "yaml";
import { uniqueBy } from "../engine/base/collections";
import { visible } from "../engine/base/wording";
import { isUnreadable } from "../engine/formats/files/files";
import type { Action } from "../engine/ide/authoring/action";
import { addEntries } from "../engine/ide/authoring/entries";
import { makeEvidence } from "../engine/ide/authoring/evidence";
import { pinDecisions } from "../engine/ide/authoring/expectations";
import { addLabels } from "../engine/ide/authoring/labels";
import { pinTools } from "../engine/ide/authoring/pins";
import { suppress } from "../engine/ide/authoring/suppress";
import { offerUpgrade } from "../engine/ide/authoring/upgrade";
import { renameBy, whyNotInCodeAlone } from "../engine/ide/rename/rename";
import type { Checked } from "../engine/lint/checking/check";
import type { Finding } from "../engine/lint/checking/finding";
import type { Fix } from "../engine/lint/rule";
import { toolsDeclaredIn } from "../engine/source/labelling/label-tools";
import { ADD_LABEL, labelEditsAt } from "../engine/source/labelling/result-edits";
import type { Document } from "../engine/syntax/document/document";
import { applyChanges } from "../engine/syntax/edit/apply";
import { readText } from "../workspace/disk";
import { isWithin } from "../workspace/paths";
import { actionCommand } from "./action-command";
import type { ActionSteps } from "./action-protocol";
import { editBetween, toOffset } from "./convert";
import { toDiagnostic } from "./diagnostics";
import { deferredEdit, type DeferredLabelling, labellingOffers } from "./labelling";
import { renameEdit, scopeOf } from "./rename";
import type { Services } from "./services";

const FIX_ALL = `${CodeActionKind.SourceFixAll}.labelwright`;
export const ACTION_KINDS = [CodeActionKind.QuickFix, CodeActionKind.RefactorRewrite, FIX_ALL];
/** Each fix is tried on the text before it is offered, so selecting a whole file must not try them all. */
const MOST_FINDINGS = 20;

function editTo(before: Document, after: Document | undefined, { editor }: Services): WorkspaceEdit | undefined {
  return after && after.text !== before.text
    ? editor.workspaceEdit([[before.path, [editBetween(before, after)]]])
    : undefined;
}

/** A code action, before it is put in the form that the client understands. */
interface Offer extends ActionSteps {
  title: string;
  kind: string;
  finding?: Finding;
  isPreferred?: boolean;
  /** Why it cannot be done. */
  refusal?: string;
  deferred?: DeferredLabelling;
}

function stepsFor(action: Action, from: Document, context: Services): ActionSteps {
  const { editor, project } = context;
  if (action.type === "create") {
    const { newFile, data, inBackground } = action;
    const existing = project.workspace.store.get(newFile);
    if (!isAbsolute(newFile) || !isUnreadable(existing) || !existing.missing) return {};
    const text = newFile.endsWith(".json") ? `${JSON.stringify(data, null, 2)}\n` : stringify(data);
    const uri = editor.uriOf(newFile);
    return { edit: editor.creation(newFile, text), save: uri, show: inBackground ? undefined : { uri } };
  }
  const { document, changes, inBackground } = action;
  const after = applyChanges(document, changes);
  const edit = editTo(document, after, context);
  if (!after || document.path === from.path) return { edit };
  // An edit to another file is easily lost, or never seen. That file is saved, unless the user has unsaved work in it.
  const uri = editor.uriOf(document.path);
  const saved = readText(document.path);
  const { start } = editBetween(document, after).range;
  return {
    edit,
    save: saved === document.text ? uri : undefined,
    show: inBackground ? undefined : { uri, selection: { start, end: start } },
  };
}

function offer(action: Action, kind: string, from: Document, context: Services): Offer {
  return { title: action.title, kind, ...stepsFor(action, from, context) };
}

/** A fix that renames a tool must change every file that names the tool, or none. */
function offerFix(
  { title, safe, operations, edits }: Fix,
  finding: Finding,
  checked: Checked,
  context: Services,
): Offer {
  const { document } = checked;
  const { rootIndex } = finding;
  const request = renameBy(operations, rootIndex, context.around(checked));
  const offered = { title, kind: CodeActionKind.QuickFix, finding, isPreferred: safe };
  if (request && checked.kind !== "source") {
    const renamed = renameEdit(request, context);
    return renamed.outcome === "edit" ? { ...offered, edit: renamed.edit } : { ...offered, refusal: renamed.refusal };
  }
  const refusal = request && whyNotInCodeAlone(request, scopeOf(request, context));
  if (refusal) return { ...offered, refusal: visible(refusal) };
  return {
    ...offered,
    ...stepsFor({ type: "edit", title, document, changes: [{ rootIndex, operations, edits }] }, document, context),
  };
}

function quickFixes(checked: Checked, findings: Finding[], context: Services): Offer[] {
  const { document } = checked;
  const { workspace } = context.project;
  const root = workspace.roots
    .filter((folder) => isWithin(folder, document.path))
    .sort((a, b) => b.length - a.length)[0];
  const folder = isAbsolute(document.path) ? (root ?? dirname(document.path)) + sep : undefined;
  const fixes = findings.flatMap((finding) =>
    finding.fixes.flatMap((fix): Offer[] =>
      fix.purpose === "propose hints"
        ? labellingOffers(document, "file", fix.title, context).map((offered) => ({
            ...offered,
            kind: CodeActionKind.QuickFix,
            finding,
          }))
        : [offerFix(fix, finding, checked, context)],
    ),
  );
  const suppressions = findings.flatMap((finding) =>
    suppress(document, finding, workspace.files().configFor(document.path), folder).map((action) => ({
      ...offer(action, CodeActionKind.QuickFix, document, context),
      finding,
    })),
  );
  // Several findings of one rule often share a place, and one suppression hides them all.
  return [...fixes, ...uniqueBy(suppressions, ({ title }) => title)];
}

/** The action that labels the result at the cursor, unless a finding there already offers it as a quick fix. */
function labelResult({ document, findings }: Checked, offset: number, context: Services): Offer[] {
  const isOffered = findings.some(
    ({ span, fixes }) =>
      span.start <= offset && offset <= span.end && fixes.some(({ purpose }) => purpose === "label a result"),
  );
  const edits = isOffered || document.problems.length > 0 ? undefined : labelEditsAt(document, offset);
  const changes = [{ rootIndex: 0, operations: [], edits }];
  return edits
    ? [offer({ type: "edit", title: ADD_LABEL, document, changes }, CodeActionKind.RefactorRewrite, document, context)]
    : [];
}

function authoring(checked: Checked, offset: number, context: Services): Offer[] {
  if (
    toolsDeclaredIn(checked.document).some(({ declared: { anchor } }) => anchor.start <= offset && offset <= anchor.end)
  )
    return labellingOffers(checked.document, "server", "Label every tool of this server", context).map((offered) => ({
      ...offered,
      kind: CodeActionKind.RefactorRewrite,
    }));
  if (checked.kind === "source") return labelResult(checked, offset, context);
  const node = checked.document.problems.length === 0 && checked.document.nodeNear(offset);
  if (!node) return [];
  const around = context.around(checked);
  const actions = [
    ...addLabels(node, around),
    ...makeEvidence(node, around),
    ...addEntries(node, around, context.policies),
    ...pinDecisions(node, around),
    ...pinTools(node, around),
    ...offerUpgrade(node, around),
  ];
  return actions.map((action) => offer(action, CodeActionKind.RefactorRewrite, checked.document, context));
}

/** A client that lacks code action literals gets commands, whose edits the server then asks it to apply. */
function present(offered: Offer, document: Document, capabilities: ClientCapabilities): (CodeAction | Command)[] {
  const { kind, finding, isPreferred, refusal, edit, save, show, review, deferred } = offered;
  const title = visible(offered.title);
  const { codeActionLiteralSupport, isPreferredSupport, disabledSupport } = capabilities.textDocument?.codeAction ?? {};
  if (!codeActionLiteralSupport)
    return edit && capabilities.workspace?.applyEdit ? [actionCommand(title, { edit, save, show })] : [];
  const action = { title, kind, diagnostics: finding && [toDiagnostic(document, finding, capabilities)] };
  if (review) return [{ ...action, command: actionCommand(title, { review }) }];
  if (deferred) return [{ ...action, data: deferred }];
  if (!edit) return refusal && disabledSupport ? [{ ...action, disabled: { reason: refusal } }] : [];
  const command = (save ?? show) ? actionCommand(title, { save, show }) : undefined;
  return [{ ...action, edit, command, isPreferred: isPreferredSupport ? isPreferred : undefined }];
}

export function codeActions(
  checked: Checked,
  { range, context: { only } }: CodeActionParams,
  context: Services,
): (CodeAction | Command)[] {
  const { document, findings } = checked;
  const wants = (kind: string): boolean => only?.some((wanted) => `${kind}.`.startsWith(`${wanted}.`)) ?? true;
  const start = toOffset(document, range.start);
  const end = toOffset(document, range.end);
  const here = findings.filter(({ span }) => span.start <= end && start <= span.end).slice(0, MOST_FINDINGS);
  // Fix-all is computed only on request, since clients ask for actions at every move of the cursor.
  const fixAll =
    only && wants(FIX_ALL) ? editTo(document, context.project.workspace.fixed(document), context) : undefined;
  return [
    ...(wants(CodeActionKind.QuickFix) ? quickFixes(checked, here, context) : []),
    ...(wants(CodeActionKind.RefactorRewrite) ? authoring(checked, start, context) : []),
    ...(fixAll ? [{ title: "Apply all safe Labelwright fixes", kind: FIX_ALL, edit: fixAll }] : []),
  ].flatMap((offered) => present(offered, document, context.editor.capabilities));
}

export function resolveAction(action: CodeAction, context: Services): CodeAction {
  return action.data ? { ...action, edit: deferredEdit(action.data as DeferredLabelling, context) } : action;
}
