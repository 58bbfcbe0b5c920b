import type { Parsed, Span } from "./syntax";
import type { TextEdit } from "./text-edit";

/**
 * A long list is cut into pieces, usually one for each item, and each piece is parsed alone. A syntax error then spoils only its own
 * item, and after an edit only the pieces that it touched are parsed again.
 */

/** A shorter text is quick to parse whole. */
export const SHORTEST_TO_CUT = 20_000;

export interface Piece<Content> extends Span {
  /** What was parsed from it, with offsets that count from the start of the piece. */
  content: Content;
}

export interface Pieces<Content, Around extends Parsed = Parsed> {
  /** Describes how the list was cut. Pieces are used again only for a list that is cut the same way. */
  layout: string;
  all: Piece<Content>[];
  frame?: Frame<Around>;
}

/** The text before and after the pieces, joined and parsed. */
export interface Frame<Around extends Parsed = Parsed> {
  text: string;
  parsed: Around;
}

export function frameOf<Around extends Parsed>(
  text: string,
  parse: (text: string) => Around,
  earlier?: Frame<Around>,
): Frame<Around> {
  return earlier?.text === text ? earlier : { text, parsed: parse(text) };
}

/** The text before an edit, and that edit. */
export interface Change {
  before: string;
  edit: TextEdit;
}

/** Finds the pieces of the previous version of a text that are still good. Ask for them in the order of the text. */
export class EarlierPieces<Content> {
  private readonly all: Piece<Content>[];
  private next = 0;
  private touched?: Map<string, Content>;

  /** `lookahead` is how many characters after a piece helped to decide where it ends. */
  constructor(
    pieces: Pieces<Content> | undefined,
    private readonly change: Change | undefined,
    layout: string,
    private readonly lookahead: number,
  ) {
    this.all = pieces?.layout === layout ? pieces.all : [];
  }

  /** The piece that now starts at an offset, if the edit did no more than move it. */
  untouchedAt(offset: number): Piece<Content> | undefined {
    if (!this.change) return undefined;
    const { start, end, text } = this.change.edit;
    const distance = offset < start ? 0 : text.length - (end - start);
    if (offset >= start && offset < start + text.length) return undefined;
    while ((this.all[this.next]?.start ?? Infinity) < offset - distance) this.next++;
    const piece = this.all[this.next];
    if (piece?.start !== offset - distance || this.isTouched(piece)) return undefined;
    return distance === 0 ? piece : { start: offset, end: piece.end + distance, content: piece.content };
  }

  /**
   * The earlier parse of a touched piece that still has this text, as most do after an edit with several cursors. Each parse
   * is given out only once, so that two items never share a value.
   */
  withText(text: string): Content | undefined {
    const before = this.change?.before ?? "";
    this.touched ??= new Map(
      this.all
        .filter((piece) => this.isTouched(piece))
        .map(({ start, end, content }) => [before.slice(start, end), content]),
    );
    if (this.touched.size === 0) return undefined;
    const content = this.touched.get(text);
    this.touched.delete(text);
    return content;
  }

  /**
   * The text of a piece. V8 keeps a whole string alive for as long as a slice of it lives, so after an edit the slice is
   * copied, to let old versions of the file be freed.
   */
  cut(text: string, start: number, end: number): string {
    return this.change ? structuredClone(text.slice(start, end)) : text.slice(start, end);
  }

  private isTouched({ start, end }: Span): boolean {
    return this.change !== undefined && end + this.lookahead > this.change.edit.start && start < this.change.edit.end;
  }
}
