import type { Json } from "../../base/json";
import type { Child } from "../document/syntax";
import { deletion, insertion, type TextEdit } from "../document/text-edit";
import { writeMember } from "./code-writing";
import { CollectionEditor } from "./collection-editor";
import { gap, indentUnit, renderExpanded, renderInline } from "./render";

const JSON_COMMA = /(?:\s|\/\/[^\r\n]*(?![^\r\n])|\/\*(?:[^*]|\*(?!\/))*\*\/)*,/y;
const YAML_COMMA = /(?:\s|#[^\r\n]*(?![^\r\n]))*,/y;

/** Edits `{…}` and `[…]`: JSON, and YAML's flow style. */
export class BracketEditor extends CollectionEditor {
  add(key: string | undefined, value: Json, next?: Child): TextEdit[] {
    const { document } = this;
    const { lines } = document;
    const anchor = next ?? this.children.at(-1);
    if (!anchor) return this.addFirst(key, value);

    const start = this.startOf(anchor);
    const { end } = anchor.syntax;
    if (!lines.leadsLine(start)) {
      const entry = this.entry(key, value);
      return [next ? insertion(start, `${entry},${gap(document)}`) : insertion(end, `,${gap(document)}${entry}`)];
    }

    const indent = lines.indentAt(start);
    const entry = indent + this.entry(key, value, indent);
    if (next) return [insertion(this.startOfLeadingComments(start), `${entry},${lines.eol}`)];
    const comma = this.endOfComma(anchor);
    const after = this.endOfTrailingComments(comma ?? end);
    if (comma !== undefined) return [insertion(after, `${lines.eol}${entry},`)];
    return [insertion(end, ","), insertion(after, lines.eol + entry)];
  }

  remove(child: Child): TextEdit[] {
    const { lines, text } = this.document;
    const { collection } = this;
    if (collection.children?.length === 1 && !collection.brackets)
      return [deletion(collection.start + 1, collection.end - 1)];

    const start = this.startOf(child);
    const comma = this.endOfComma(child);
    const end = comma ?? child.syntax.end;
    const previous = this.neighbour(child, -1);
    const previousComma = comma === undefined && previous ? this.endOfComma(previous) : undefined;
    if (lines.leadsLine(start) && text.slice(end, lines.lineEndAt(end)).trim() === "") {
      const wholeLines = deletion(lines.lineStartAt(start), lines.nextLineStartAt(end));
      return previousComma === undefined ? [wholeLines] : [deletion(previousComma - 1, previousComma), wholeLines];
    }
    if (previousComma !== undefined) return [deletion(previousComma - 1, end)];
    return [deletion(start, end + (text[end] === " " ? 1 : 0))];
  }

  hoist(child: Child, above: Child): TextEdit[] {
    const slots = this.children.slice(this.children.indexOf(above), this.children.indexOf(child) + 1);
    return slots.map(({ syntax: { start, end } }, index) => {
      const { syntax } = slots[index - 1] ?? child;
      return { start, end, text: this.document.text.slice(syntax.start, syntax.end) };
    });
  }

  /** With an `indent`, the value may take several lines. */
  private entry(key: string | undefined, value: Json, indent?: string): string {
    const { document, collection } = this;
    if (collection.brackets) return writeMember(document, collection.brackets.style, key, value);
    const label = key === undefined ? "" : `${renderInline(document, key)}:${gap(document)}`;
    return label + (indent === undefined ? renderInline(document, value) : renderExpanded(document, value, indent));
  }

  private addFirst(key: string | undefined, value: Json): TextEdit[] {
    const { document, collection } = this;
    const { lines } = document;
    const inside = collection.start + 1;
    // The braces hold only a YAML merge key, so the new member goes before that key.
    if (collection.children?.length && !collection.brackets) return [insertion(inside, `${this.entry(key, value)}, `)];

    const outer = lines.indentAt(collection.start);
    const endsLine = /^,?\s*$/.test(document.text.slice(collection.end, lines.lineEndAt(collection.end)));
    if (document.format !== "json" || outer === "" || !endsLine) return [insertion(inside, this.entry(key, value))];
    const indent = outer + indentUnit(document);
    const closing = lines.leadsLine(collection.end - 1) ? "" : lines.eol + outer;
    return [insertion(inside, lines.eol + indent + this.entry(key, value, indent) + closing)];
  }

  private endOfComma(child: Child): number | undefined {
    const comma = ["yaml", "python"].includes(this.document.format) ? YAML_COMMA : JSON_COMMA;
    comma.lastIndex = child.syntax.end;
    return comma.test(this.document.text) ? comma.lastIndex : undefined;
  }

  private endOfTrailingComments(offset: number): number {
    const limit = Math.min(this.document.lines.lineEndAt(offset), this.collection.end);
    return this.document.comments.findLast(({ start }) => offset <= start && start < limit)?.end ?? offset;
  }
}
