import { groupBy } from "../../base/collections";
import type { Document } from "../../syntax/document/document";
import { encloses, type Span } from "../../syntax/document/syntax";
import { insertion, type TextEdit } from "../../syntax/document/text-edit";
import { allOfType } from "../lowering/code";
import { type CodeList, listAround } from "./code-lists";

/**
 * Lays out additions to a file's lists as its formatter would. What does not fit on its line gets a line for each item,
 * and black, gofmt and Prettier all leave that as it is, whatever their width.
 */

/** Code to be written: text, a span of the file, or items between brackets. */
export type Piece = string | Span | Group;

export interface Group {
  open: string;
  items: Piece[];
  close: string;
}

export interface ListChange {
  list: CodeList;
  added: Piece[];
  /** The item that the additions go before. Without it they go last. */
  before?: Span;
  replaced: Map<Span, Piece>;
}

/** The line widths to which formatters are commonly set. The first is safe with any of them. */
const WIDTHS = [79, 100, 120];
const GO_PAIR = /^(\t+)(\w+|"[^"]*"): +(.*,(?:\s*\/\/.*)?)$/;

const isGroup = (piece: Piece): piece is Group => typeof piece !== "string" && "items" in piece;

/** Prettier joins a call's arguments again where they fit, so a script's width is told from its longest such line. */
function widthOfScript(text: string): number {
  const joined = text.match(/^(?![ \t]*(\/\/|\*))(?!.*["'`].{50,}["'`]).*\w, .*[{;]$/gm) ?? [];
  const longest = joined.reduce((most, line) => Math.max(most, line.length), 0);
  return WIDTHS.find((width) => longest <= width + 1) ?? Math.max(...WIDTHS);
}

/** gofmt lines up the values of neighbouring fields that take one line each. */
function withFieldsAligned(lines: string[]): string[] {
  const pairs = lines.map((line) => GO_PAIR.exec(line));
  return pairs.map((pair, index) => {
    if (!pair) return lines[index] ?? "";
    const [, indent, key = "", value] = pair;
    let first = index;
    let last = index;
    while (pairs[first - 1]?.[1] === indent) first--;
    while (pairs[last + 1]?.[1] === indent) last++;
    const width = Math.max(...pairs.slice(first, last + 1).map((other) => other?.[2]?.length ?? 0));
    return `${indent}${`${key}:`.padEnd(width + 2)}${value}`;
  });
}

export class Layout {
  private readonly step: string;
  private readonly width: number;
  private readonly isScript: boolean;
  private readonly endsInComma: boolean;
  private readonly padsBraces: boolean;

  constructor(private readonly document: Document) {
    const { text, format } = document;
    this.isScript = !["python", "go", "rust", "c-sharp"].includes(format);
    this.step =
      /^\S.*[{(:]\r?\n([ \t]+)[^\s*]/m.exec(text)?.[1] ?? (format === "go" ? "\t" : this.isScript ? "  " : "    ");
    this.width = this.isScript ? widthOfScript(text) : Math.min(...WIDTHS);
    const omitsCommas = /^\s+\w+: .*[^,;{\s]\r?\n\s*\}/m.test(text) && !/,\r?\n\s*\}/.test(text);
    this.endsInComma = this.isScript ? !omitsCommas : format === "python" || format === "go";
    this.padsBraces = this.isScript && (/\{ \w/.test(text) || !/import \{\w/.test(text));
  }

  /** Returns a piece as it is written at an offset. */
  at(offset: number, piece: Piece): string {
    const { lines } = this.document;
    return this.print(piece, lines.indentAt(offset), offset - lines.lineStartAt(offset));
  }

  edits(changes: ListChange[]): TextEdit[] {
    const byOutermost = groupBy(changes, ({ list }) => this.outermost(list).start);
    return [...byOutermost.values()].flatMap(([change]) =>
      this.isSpread(change.list) ? this.addLines(change) : this.rewrite(this.outermost(change.list), changes),
    );
  }

  /** True if items can be added on lines of their own, without moving the others. */
  private isSpread({ items, end, hasComments }: CodeList): boolean {
    const { lines, format } = this.document;
    const leading = format === "go" ? items.slice(1) : items;
    const isOnePerLine = items.length > 0 && leading.every(({ start }) => lines.leadsLine(start));
    return lines.leadsLine(end - 1) && (isOnePerLine || hasComments);
  }

  /** Breaking a list breaks the lists around it too, except in Go, and around a script's last argument. */
  private outermost(list: CodeList): CodeList {
    const outer = this.isSpread(list) || this.document.format === "go" ? undefined : listAround(list.code);
    if (!outer || this.isSpread(outer) || outer.hasComments) return list;
    const isLastArgument = this.isScript && outer.code.type === "arguments" && outer.items.at(-1)?.end === list.end;
    return isLastArgument ? list : this.outermost(outer);
  }

  private addLines({ list, added, before, replaced }: ListChange): TextEdit[] {
    const { text, lines, format } = this.document;
    const last = list.items.at(-1);
    const indent =
      last && lines.leadsLine(last.start) ? lines.indentAt(last.start) : lines.indentAt(list.end - 1) + this.step;
    const edits = [...replaced].map(([{ start, end }, piece]) => ({ start, end, text: this.at(start, piece) }));
    if (added.length === 0) return edits;
    const written = added.map((piece) => indent + this.print(piece, indent, indent.length + 1)).join(`,${lines.eol}`);
    if (before) return [...edits, insertion(lines.lineStartAt(before.start), `${written},${lines.eol}`)];
    const lacksComma = last !== undefined && !/^\s*,/.test(text.slice(last.end, list.end));
    const endsInComma = !lacksComma || format === "python";
    const end = lines.lineStartAt(list.end - 1);
    const block = `${written}${endsInComma ? "," : ""}${lines.eol}`;
    return [...edits, ...(lacksComma ? [insertion(last.end, ",")] : []), insertion(end, block)];
  }

  /** Returns some whole lines with Go's fields lined up. */
  aligned(code: string): string {
    const { format, lines } = this.document;
    return format === "go" ? withFieldsAligned(code.split(lines.eol)).join(lines.eol) : code;
  }

  private rewrite(list: CodeList, changes: ListChange[]): TextEdit[] {
    const { lines } = this.document;
    // A comment between items has no place in the new layout, and must not be lost.
    if (list.hasComments) return [];
    const taken = list.start - lines.lineStartAt(list.start) + lines.lineEndAt(list.end) - list.end;
    const text = this.print(this.groupOf(list, changes), lines.indentAt(list.start), taken, list);
    return [{ start: list.start, end: list.end, text }];
  }

  private groupOf(list: CodeList, changes: ListChange[]): Group {
    const { text } = this.document;
    const own = changes.find((change) => change.list.start === list.start);
    const pieceOf = (item: Span): Piece => {
      let inner = changes.find((change) => encloses(item, change.list))?.list;
      for (let outer = inner; outer && encloses(item, outer); outer = listAround(outer.code)) inner = outer;
      if (!inner || inner.hasComments) return own?.replaced.get(item) ?? item;
      const { open, items, close } = this.groupOf(inner, changes);
      return {
        open: text.slice(item.start, inner.start) + open,
        items,
        close: close + text.slice(inner.end, item.end),
      };
    };
    const existing = (own?.list ?? list).items;
    const items = existing.map(pieceOf);
    items.splice(own?.before ? existing.indexOf(own.before) : items.length, 0, ...(own?.added ?? []));
    return { open: text.charAt(list.start), items, close: text.charAt(list.end - 1) };
  }

  private flat(piece: Piece): string {
    if (typeof piece === "string") return piece;
    if (!isGroup(piece)) return this.document.text.slice(piece.start, piece.end);
    const padding = this.padsBraces && piece.open.endsWith("{") ? " " : "";
    return piece.open + padding + piece.items.map((item) => this.flat(item)).join(", ") + padding + piece.close;
  }

  /** `taken` is how much of the line other code has. `source` is the list that spans of the file come from. */
  private print(piece: Piece, indent: string, taken: number, source?: CodeList): string {
    if (typeof piece === "string") return piece;
    if (!isGroup(piece)) return this.moved(piece, indent, source);
    const { format, lines, text } = this.document;
    const flat = this.flat(piece);
    // A Go field that takes several lines is not lined up with its neighbours, so they stay as they are.
    const isGoField = format === "go" && /^\w+: /.test(piece.open);
    if (taken + flat.length <= this.width && !flat.includes("\n") && !isGoField) return flat;
    const isScriptCall = this.isScript && piece.close.startsWith(")");
    const [head = ""] = flat.split(lines.eol);
    // A last argument that is a function keeps its body where it is, if the rest fits before it.
    if (isScriptCall && head.endsWith("=> {") && taken + head.length <= this.width) return flat;
    const inner = indent + this.step;
    const items = piece.items.map((item) => inner + this.print(item, inner, inner.length + 1, source));
    const endsInComma = this.endsInComma && !(isScriptCall && /\}\r?\n\s*\);/.test(text));
    const body = items.join(`,${lines.eol}`) + (endsInComma ? "," : "");
    return [piece.open, body, indent + piece.close].join(lines.eol);
  }

  /** Returns code of the file with another indentation. Lines within a string are its value, and stay. */
  private moved({ start, end }: Span, indent: string, source: CodeList | undefined): string {
    const { text, lines } = this.document;
    const old = lines.indentAt(start);
    const strings = allOfType(
      source?.code,
      "string",
      "template_string",
      "raw_string_literal",
      "string_literal",
      "verbatim_string_literal",
    );
    const isInString = (offset: number): boolean =>
      strings.some(({ startIndex, endIndex }) => startIndex <= offset && offset < endIndex);
    return text
      .slice(start, end)
      .replace(new RegExp(`\\n${old}(?![\\r\\n])`, "g"), (found, offset: number) =>
        isInString(start + offset) ? found : `\n${indent}`,
      );
  }
}
