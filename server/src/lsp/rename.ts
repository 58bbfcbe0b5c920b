import { dirname, isAbsolute } from "node:path";
import {
  LSPErrorCodes,
  type Range,
  type RenameParams,
  ResponseError,
  type TextDocumentPositionParams,
  type WorkspaceEdit,
} from "vscode-languageserver/node";
import { visible } from "../engine/base/wording";
import { spanOfOccurrence } from "../engine/ide/navigation/occurrences";
import { isRenamable, rename, type RenameRequest } from "../engine/ide/rename/rename";
import { nameIn, RenameRefused, type Scope } from "../engine/ide/rename/renaming";
import type { Checked } from "../engine/lint/checking/check";
import { isWithin } from "../workspace/paths";
import { renameScope } from "../workspace/rename-scope";
import { toRange } from "./convert";
import { under } from "./navigation";
import { refuseIfQuick } from "./quick-workspace";
import type { Services } from "./services";

export function scopeOf(request: RenameRequest, { project, editor, summaries }: Services): Scope {
  const { workspace } = project;
  refuseIfQuick(workspace);
  const { path } = request.start.node.document;
  const isLoose = isAbsolute(path) && !workspace.roots.some((root) => isWithin(root, path));
  const folders = isLoose ? [...workspace.roots, dirname(path)] : workspace.roots;
  const code = [...summaries.values()].filter(({ kind }) => kind === "source");
  const names = [nameIn(request.start), request.newName];
  const namesakes = code.filter(({ declaredInCode }) => declaredInCode.some(({ name }) => names.includes(name)));
  return {
    ...renameScope(
      workspace,
      folders,
      namesakes.map((summary) => summary.path),
      [path, ...editor.openPaths()],
    ),
    declaredInCode: code.flatMap(({ declaredInCode }) => declaredInCode),
  };
}

/** The edit to every file, or the reason why there can be none. */
type Renamed = { outcome: "edit"; edit: WorkspaceEdit } | { outcome: "refused"; refusal: string };

export function renameEdit(request: RenameRequest, services: Services): Renamed {
  const { editor } = services;
  try {
    const changes = [...rename(request, scopeOf(request, services))];
    return {
      outcome: "edit",
      edit: editor.workspaceEdit(
        changes.map(([document, edits]) => [
          document.path,
          edits.map((edit) => ({ range: toRange(document, edit), newText: edit.text })),
        ]),
      ),
    };
  } catch (error) {
    if (error instanceof RenameRefused) return { outcome: "refused", refusal: visible(error.message) };
    throw error;
  }
}

export function prepareRename(
  checked: Checked,
  params: TextDocumentPositionParams,
  context: Services,
): { range: Range; placeholder: string } | null {
  const start = under(checked, params, context);
  return start && isRenamable(start)
    ? { range: toRange(checked.document, spanOfOccurrence(start)), placeholder: nameIn(start) }
    : null;
}

export async function renameAt(params: RenameParams, context: Services): Promise<WorkspaceEdit | null> {
  // The text may change during the wait, so the name under the cursor is looked up afterwards.
  await context.project.settled();
  return context.project.withGrammars(() => {
    const start = context.aboutDataFile(under)(params);
    if (!start || !isRenamable(start)) return null;
    const result = renameEdit({ start, newName: params.newName }, context);
    if (result.outcome === "refused") throw new ResponseError(LSPErrorCodes.RequestFailed, result.refusal);
    return result.edit;
  });
}
