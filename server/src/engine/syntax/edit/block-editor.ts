import type { Json } from "../../base/json";
import type { Child } from "../document/syntax";
import { deletion, insertion, type TextEdit } from "../document/text-edit";
import { CollectionEditor } from "./collection-editor";
import { renderBlock, renderInline } from "./render";

/** Edits indented YAML maps and lists. */
export class BlockEditor extends CollectionEditor {
  add(key: string | undefined, value: Json, next?: Child): TextEdit[] {
    const { document, column } = this;
    const { lines } = document;
    const indent = " ".repeat(column);
    const entry = key === undefined ? this.renderItem(value, next) : renderBlock(document, { [key]: value }, column);
    if (!next) return [insertion(lines.lineEndAt(this.collection.end), lines.eol + indent + entry)];
    const start = this.startOf(next);
    if (!lines.leadsLine(start)) return [insertion(start, entry + lines.eol + indent)];
    return [insertion(this.startOfLeadingComments(start), indent + entry + lines.eol)];
  }

  remove(child: Child): TextEdit[] {
    const { lines } = this.document;
    const start = this.startOf(child);
    const lineStart = lines.lineStartAt(start);
    if (lines.leadsLine(start)) {
      // Delete the line break before the line, since the last line of a file may have none after it.
      if (lineStart > 0) return [deletion(lines.lineEndAt(lineStart - 1), lines.lineEndAt(child.syntax.end))];
      return [deletion(0, lines.nextLineStartAt(child.syntax.end))];
    }
    // The first member of a list item shares its line with the dash. The dash must stay, so the next member moves up beside
    // it.
    const next = this.neighbour(child, 1);
    return [deletion(start, next ? this.startOf(next) : child.syntax.end)];
  }

  hoist(child: Child, above: Child): TextEdit[] {
    const { lines, text } = this.document;
    if (!lines.leadsLine(this.startOf(above)))
      return [...this.add(undefined, child.syntax.value, above), ...this.remove(child)];
    const start = this.startOfLeadingComments(this.startOf(child));
    const end = lines.lineEndAt(child.syntax.end);
    const moved = insertion(this.startOfLeadingComments(this.startOf(above)), text.slice(start, end) + lines.eol);
    return [moved, deletion(lines.lineEndAt(start - 1), end)];
  }

  /** A list item starts at its dash, which can be lines above its value. */
  protected override startOf(child: Child): number {
    if (child.keySpan) return child.keySpan.start;
    const { lines, text } = this.document;
    let { line } = lines.positionAt(child.syntax.start);
    while (line > 0 && !/^[\s-]*-$/.test(text.slice(lines.startOf(line), lines.startOf(line) + this.column + 1)))
      line--;
    return lines.startOf(line) + this.column;
  }

  private get column(): number {
    return this.document.lines.positionAt(this.collection.start).character;
  }

  private renderItem(value: Json, next: Child | undefined): string {
    const model = (next ?? this.children.at(-1))?.syntax;
    return `- ${model?.block ? renderBlock(this.document, value, this.column + 2) : renderInline(this.document, value)}`;
  }
}
