import { isObject, type Json } from "../../base/json";
import type { Document } from "../document/document";
import { trail } from "../document/locate";
import type { Child, Syntax } from "../document/syntax";
import { insertion, type TextEdit } from "../document/text-edit";
import { BlockEditor } from "./block-editor";
import { BracketEditor } from "./bracket-editor";
import type { CollectionEditor } from "./collection-editor";
import { applyToValue, nest, type Operation } from "./operations";
import { renderExpanded, renderInline, renderLike } from "./render";
import { sourceEdits } from "./source-edits";

function editorFor(document: Document, collection: Syntax): CollectionEditor {
  return collection.block ? new BlockEditor(document, collection) : new BracketEditor(document, collection);
}

function replace(document: Document, { keySpan, syntax }: Child, value: Json): TextEdit[] {
  const { text, lines } = document;
  const { start, end } = syntax;
  // The old YAML value is indented or empty, so the replacement starts at the key's colon to keep a one-line value on the
  // key's line.
  if (keySpan && (syntax.block || start === end))
    return [
      {
        start: keySpan.end,
        end: start === end ? endOfColon(text, keySpan.end) : end,
        text: `: ${renderInline(document, value)}`,
      },
    ];
  if (start === end) return [insertion(start, ` ${renderInline(document, value)}`)];
  const ownLine = lines.leadsLine((keySpan ?? syntax).start) && isObject(value);
  return [
    {
      start,
      end,
      text: ownLine
        ? renderExpanded(document, value, lines.indentAt(start))
        : renderLike(document, value, text.slice(start, end)),
    },
  ];
}

function endOfColon(text: string, keyEnd: number): number {
  const colon = /[ \t]*:/y;
  colon.lastIndex = keyEnd;
  return colon.test(text) ? colon.lastIndex : keyEnd;
}

function editsFor(document: Document, rootIndex: number, operation: Operation): TextEdit[] {
  const { path } = operation;
  const found = trail(document, rootIndex, path);
  const last = found.at(-1) ?? found[0];
  const exists = found.length > path.length;

  // A value behind an alias or merge key is shared with other places, so write an edited copy here.
  const depth = found.findIndex(({ syntax, inherited }, index) =>
    index < path.length ? (inherited ?? syntax.aliasOf) : inherited && operation.type === "set",
  );
  const owner = found[depth - 1];
  const shared = found[depth];
  if (owner && shared) {
    const copy = applyToValue(shared.syntax.value, { ...operation, path: path.slice(depth) });
    return shared.inherited
      ? editorFor(document, owner.syntax).add(String(shared.key), copy)
      : replace(document, shared, copy);
  }

  if (operation.type === "set") {
    if (exists) return replace(document, last, operation.value);
    const missing = path.slice(found.length - 1);
    if (!isObject(last.syntax.value)) return replace(document, last, nest(missing, operation.value));
    return editorFor(document, last.syntax).add(String(missing[0]), nest(missing.slice(1), operation.value));
  }

  const parent = found[path.length - 1];
  if (!parent) return [];
  const editor = editorFor(document, parent.syntax);
  if (operation.type === "insert") return editor.add(undefined, operation.value, exists ? last : undefined);
  if (!exists) return [];
  if (operation.type === "rename") {
    const { start, end } = last.keySpan ?? last.syntax;
    return [{ start, end, text: renderLike(document, operation.key, document.text.slice(start, end)) }];
  }
  if (operation.type === "hoist") return editor.hoist(last, parent.syntax.children?.[operation.index] ?? last);
  // Removing the last child of an indented collection would leave null, so an empty `{}` or `[]` is written instead.
  const emptied = parent.syntax.block === true && parent.syntax.children?.length === 1;
  if (emptied || last.inherited)
    return replace(document, parent, applyToValue(parent.syntax.value, { ...operation, path: path.slice(-1) }));
  return editor.remove(last);
}

/** Comments inside replaced text move to lines of their own above it. */
function rescueComments(document: Document, edits: TextEdit[]): TextEdit[] {
  const { text, lines, comments } = document;
  return edits.flatMap((edit) => {
    const lost = comments
      .filter(({ start, end }) => edit.start <= start && end <= edit.end)
      .map(({ start, end }) => text.slice(start, end))
      .filter((comment) => !edits.some((other) => other.text.includes(comment)));
    if (lost.length === 0) return [];
    if (document.format === "jsonl") return [insertion(edit.start, lost.join(" "))];
    const followsLine = edit.start === lines.lineEndAt(edit.start);
    const indent = lines.indentAt(followsLine ? lines.nextLineStartAt(edit.start) : edit.start);
    const block = lost.map((comment) => indent + comment).join(lines.eol);
    return [
      followsLine && edit.text === ""
        ? insertion(edit.start, lines.eol + block)
        : insertion(lines.lineStartAt(edit.start), block + lines.eol),
    ];
  });
}

/** The smallest text edits that carry out an operation. */
export function toTextEdits(document: Document, rootIndex: number, operation: Operation): TextEdit[] {
  const edits = (document.lifted ? sourceEdits : editsFor)(document, rootIndex, operation);
  return [...rescueComments(document, edits), ...edits];
}
