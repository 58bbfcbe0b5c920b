import {
  type CompletionItem,
  CompletionItemKind,
  type CompletionList,
  type CompletionParams,
  InsertTextFormat,
  InsertTextMode,
} from "vscode-languageserver/node";
import { visible } from "../engine/base/wording";
import { isUnreadable } from "../engine/formats/files/files";
import { settingsFor } from "../engine/formats/files/settings";
import { complete, isTypingMarker, isTypingOwnWords } from "../engine/ide/completion/completion";
import type { Completion } from "../engine/ide/completion/drafts";
import { plainText } from "../engine/ide/completion/snippets";
import type { Document } from "../engine/syntax/document/document";
import { toOffset, toPath, toRange } from "./convert";
import type { Editor } from "./editor";
import type { Services } from "./services";

export const TRIGGER_CHARACTERS = ['"', "/", "{"];
const KINDS = { key: CompletionItemKind.Property, value: CompletionItemKind.Value, block: CompletionItemKind.Snippet };
const SUGGEST_AGAIN = { title: "Suggest", command: "editor.action.triggerSuggest" };

/**
 * When nobody offers anything, VS Code suggests the file's words, and Tab then accepts one instead of leaving a placeholder.
 * This item counts as an offer, but matches no word and so is never shown.
 */
const NO_WORDS: CompletionItem = { label: "No suggestions", filterText: " ", insertText: "" };

/** A file this short may be a new one that cannot be recognised yet, and is cheap to parse. */
const SHORT_TEXT = 2000;

function toItem(completion: Completion, document: Document, { capabilities, options }: Editor): CompletionItem {
  const { label, kind, about, span, filterText, snippet, continues, commaAt } = completion;
  const { completionItem, insertTextMode } = capabilities.textDocument?.completion ?? {};
  const takesSnippets = completionItem?.snippetSupport ?? false;
  // Most clients indent a snippet's later lines. For those that do not, they are indented here.
  const wanted = takesSnippets ? InsertTextMode.adjustIndentation : InsertTextMode.asIs;
  const canAsk = completionItem?.insertTextModeSupport?.valueSet.includes(wanted) ?? false;
  const editorIndents = (canAsk ? wanted : (insertTextMode ?? wanted)) === InsertTextMode.adjustIndentation;
  const lineBreak = editorIndents ? "\n" : document.lines.eol + document.lines.indentAt(span.start);
  return {
    label: visible(label),
    kind: KINDS[kind],
    documentation: about?.split(/\r?\n/).map(visible).join("\n"),
    filterText,
    insertTextFormat: takesSnippets ? InsertTextFormat.Snippet : undefined,
    insertTextMode: canAsk ? wanted : undefined,
    textEdit: {
      range: toRange(document, span),
      newText: (takesSnippets ? snippet : plainText(snippet)).replaceAll("\n", lineBreak),
    },
    additionalTextEdits:
      commaAt === undefined
        ? undefined
        : [{ range: toRange(document, { start: commaAt, end: commaAt }), newText: "," }],
    command: continues && options.vscodeCommands ? SUGGEST_AGAIN : undefined,
  };
}

/** Unlike other requests, completion also serves files that are not recognised yet, such as empty ones. */
export function completions(
  { textDocument, position, context }: CompletionParams,
  { project, editor }: Services,
): CompletionItem[] | CompletionList {
  const path = toPath(textDocument.uri);
  const files = project.workspace.files();
  const document = project.workspace.store.get(path);
  if (isUnreadable(document) || settingsFor(path, files).ignored) return [];
  const isBegun = !document.lifted && document.text.length < SHORT_TEXT;
  if (!isBegun && !files.mayMatter(path, document.text)) return [];

  const offset = toOffset(document, position);
  // A brace asks for suggestions only inside a template. After one that opens an object, Enter must start a new line.
  const onlyInText = context?.triggerCharacter === "{";
  const items = complete(document, offset, files, editor.hasOwnSupport(path))
    .filter(({ span }) => !onlyInText || span.start < offset)
    .map((completion, index) => ({
      ...toItem(completion, document, editor),
      sortText: String(index).padStart(5, "0"),
    }));
  if (items.length > 0) return items;
  if (isTypingMarker(document, offset)) return { isIncomplete: true, items };
  const isInWord = /\w/.test(document.text.charAt(offset - 1));
  return editor.options.vscodeCommands && isInWord && isTypingOwnWords(document, offset) ? [NO_WORDS] : [];
}
