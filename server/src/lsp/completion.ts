import {
  type CompletionItem,
  CompletionItemKind,
  type CompletionParams,
  InsertTextFormat,
  InsertTextMode,
} from "vscode-languageserver/node";
import { complete } from "../engine/assist/completion";
import { plainText } from "../engine/assist/snippets";
import { isUnreadable } from "../engine/files";
import { settingsFor } from "../engine/settings";
import { visible } from "../engine/wording";
import type { Context } from "./context";
import { toOffset, toPath, toRange } from "./convert";

export const TRIGGER_CHARACTERS = ['"', "/", "{"];
const KINDS = { key: CompletionItemKind.Property, value: CompletionItemKind.Value, block: CompletionItemKind.Snippet };
const SUGGEST_AGAIN = { title: "Suggest", command: "editor.action.triggerSuggest" };

/** Unlike other requests, this one is about files that are not ours yet, too. */
export function completions(
  { textDocument, position }: CompletionParams,
  { project, editor }: Context,
): CompletionItem[] {
  const path = toPath(textDocument.uri);
  const files = project.workspace.files();
  const document = project.workspace.store.get(path);
  if (isUnreadable(document) || !files.mayMatter(path, document.text) || settingsFor(path, files).ignored) return [];

  const takesSnippets = editor.capabilities.textDocument?.completion?.completionItem?.snippetSupport ?? false;
  const offset = toOffset(document, position);
  const indent = document.lines.indentAt(offset);
  return complete(document, offset, files, editor.hasOwnSupport(path)).map(
    ({ label, kind, about, span, filterText, snippet, continues, commaAt }, index) => ({
      label: visible(label),
      kind: KINDS[kind],
      documentation: about?.split(/\r?\n/).map(visible).join("\n"),
      filterText,
      sortText: String(index).padStart(5, "0"),
      ...(takesSnippets && {
        insertTextFormat: InsertTextFormat.Snippet,
        insertTextMode: InsertTextMode.adjustIndentation,
      }),
      textEdit: {
        range: toRange(document, span),
        newText: takesSnippets ? snippet : plainText(snippet).replaceAll("\n", document.lines.eol + indent),
      },
      additionalTextEdits:
        commaAt === undefined
          ? undefined
          : [{ range: toRange(document, { start: commaAt, end: commaAt }), newText: "," }],
      command: continues && editor.options.vscodeCommands ? SUGGEST_AGAIN : undefined,
    }),
  );
}
