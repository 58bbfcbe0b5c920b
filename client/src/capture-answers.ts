import { basename, dirname, extname, parse, relative } from "node:path";
import { type CancellationToken, commands, extensions, type Uri, window, workspace } from "vscode";
import type { Question } from "../../server/src/capture/user";
import { visible } from "../../server/src/engine/base/wording";
import { inert } from "./inert";

/** VS Code's variables about the active editor. */
function editorVariables(): Map<string, string | undefined> {
  const editor = window.activeTextEditor;
  if (!editor) return new Map();
  const { document, selection } = editor;
  const file = document.uri.fsPath;
  const folder = workspace.getWorkspaceFolder(document.uri)?.uri.fsPath;
  return new Map([
    ["file", file],
    ["fileWorkspaceFolder", folder],
    ["relativeFile", folder && relative(folder, file)],
    ["relativeFileDirname", folder && (relative(folder, dirname(file)) || ".")],
    ["fileBasename", basename(file)],
    ["fileBasenameNoExtension", parse(file).name],
    ["fileExtname", extname(file)],
    ["fileDirname", dirname(file)],
    ["fileDirnameBasename", basename(dirname(file))],
    ["lineNumber", String(selection.active.line + 1)],
    ["columnNumber", String(selection.active.character + 1)],
    ["selectedText", document.getText(selection)],
  ]);
}

/** The value of a variable that VS Code fills in without asking. */
function knownValue({ variable, command }: Question, folder: Uri): unknown {
  if (command) return commands.executeCommand(command.id, command.args);
  const [, kind, name = ""] = /^(\w+):(.+)$/s.exec(variable) ?? [];
  const namedFolder = workspace.workspaceFolders?.find((candidate) => candidate.name === name)?.uri.fsPath;
  switch (kind) {
    case "config":
      return workspace.getConfiguration(undefined, folder).get(name);
    case "command":
      return commands.executeCommand(name);
    case "workspaceFolder":
      return namedFolder;
    case "workspaceFolderBasename":
      return namedFolder && basename(namedFolder);
    case "extensionInstallFolder":
      return extensions.getExtension(name)?.extensionPath;
    default:
      return variable === "execPath" ? process.execPath : editorVariables().get(variable);
  }
}

/** Fills in a variable of a server's configuration. Returns nothing if the user dismisses the question. */
export async function answer(
  question: Question,
  title: string,
  folder: Uri,
  token: CancellationToken,
): Promise<string | undefined> {
  const known = await knownValue(question, folder);
  if (typeof known === "string" || typeof known === "number" || typeof known === "boolean") return String(known);

  const { variable, description, options } = question;
  const prompt = inert(visible(description ?? `The value of \${${variable}}`));
  if (!options) {
    // What is typed for an environment variable is hidden, because one that is not set is most often an API key.
    const password = question.password ?? /^(env:|[A-Z_\d]+$)/.test(variable);
    return window.showInputBox({ title, prompt, password, value: question.default, ignoreFocusOut: true }, token);
  }
  const isDefault = ({ value }: { value: string }): number => Number(value === question.default);
  const items = options.toSorted((a, b) => isDefault(b) - isDefault(a));
  return (await window.showQuickPick(items, { title, placeHolder: prompt, ignoreFocusOut: true }, token))?.value;
}
