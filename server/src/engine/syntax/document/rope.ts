import { difference, type TextEdit } from "./text-edit";

/** Edits that lie further apart than this are not kept as one. The text is joined instead, which copies it once. */
const WIDEST_EDIT = 20_000;
/** How much text a search looks at first. Most searches end within one item of a list. */
const FIRST_WINDOW = 4096;

/**
 * A text that is being typed in, kept as an earlier text and one edit to it. Joining the two into a string copies the whole
 * text, which in a long file costs more than all the other work of a keystroke. So code that runs on each keystroke takes slices.
 */
export class Rope {
  readonly length: number;
  private joined?: string;

  constructor(
    private readonly base: string,
    private readonly edit?: TextEdit,
  ) {
    this.length = base.length + (edit ? edit.text.length - (edit.end - edit.start) : 0);
    this.joined = edit ? undefined : base;
  }

  toString(): string {
    return (this.joined ??= this.slice(0));
  }

  /** Like a string's `slice`, except that a negative offset means the start of the text. */
  slice(start: number, end = this.length): string {
    const part = (text: string, at: number): string => text.slice(Math.max(start - at, 0), Math.max(end - at, 0));
    const { base, edit, joined } = this;
    if (joined !== undefined || !edit) return part(joined ?? base, 0);
    const after = edit.start + edit.text.length;
    return part(base.slice(0, edit.start), 0) + part(edit.text, edit.start) + part(base.slice(edit.end), after);
  }

  /** The first match at or after `from`, or -1. A pattern must match only a few characters, and sees no text before `from`. */
  indexOf(wanted: string | RegExp, from: number): number {
    for (let size = FIRST_WINDOW; ; size *= 4) {
      const window = this.slice(from, from + size);
      const index = typeof wanted === "string" ? window.indexOf(wanted) : window.search(wanted);
      if (index >= 0) return from + index;
      if (from + size >= this.length) return -1;
    }
  }

  edited(edit: TextEdit): Rope {
    const earlier = this.edit;
    if (!earlier) return new Rope(this.base, edit);
    const after = earlier.start + earlier.text.length;
    const start = Math.min(earlier.start, edit.start);
    const end = Math.max(after, edit.end);
    if (end - start > WIDEST_EDIT) return new Rope(this.toString(), edit);
    const text = this.slice(start, edit.start) + edit.text + this.slice(edit.end, end);
    return new Rope(this.base, { start, end: end - after + earlier.end, text });
  }

  /** The edit that turns `earlier` into this text. If the two come from one text, only the part that was edited is compared. */
  editSince(earlier: Rope): TextEdit {
    const isBase = earlier.joined === this.base;
    const isRelated = isBase || earlier.base === this.base;
    const edits = [this.edit, isBase ? undefined : earlier.edit].filter((edit) => !!edit);
    if (!isRelated || edits.length === 0) return difference(earlier.toString(), this.toString());
    // One more character on each side lets `difference` see a CRLF or a surrogate pair at the edge.
    const head = Math.max(Math.min(...edits.map(({ start }) => start)) - 1, 0);
    const tail = Math.max(this.base.length - Math.max(...edits.map(({ end }) => end)) - 1, 0);
    const edit = difference(earlier.slice(head, earlier.length - tail), this.slice(head, this.length - tail));
    return { start: head + edit.start, end: head + edit.end, text: edit.text };
  }
}
