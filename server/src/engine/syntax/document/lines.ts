import { lastAtOrBefore } from "../../base/collections";

/** Both count from 0; `character` is in UTF-16 units, as in LSP. */
export interface Position {
  line: number;
  character: number;
}

/** Converts between offsets into a text and its lines. */
export class Lines {
  private readonly starts = [0];

  constructor(private readonly text: string) {
    // A lone CR ends a line too. Replacing it keeps every offset, and leaves one character to search for.
    const unified = text.replace(/\r(?!\n)/g, "\n");
    for (let start = 0; (start = unified.indexOf("\n", start) + 1) > 0;) this.starts.push(start);
  }

  positionAt(offset: number): Position {
    const line = Math.max(
      lastAtOrBefore(this.starts, offset, (start) => start),
      0,
    );
    return { line, character: offset - this.startOf(line) };
  }

  offsetAt({ line, character }: Position): number {
    return Math.min(this.startOf(line) + character, this.endOf(line));
  }

  startOf(line: number): number {
    return this.starts[line] ?? this.text.length;
  }

  /** Where the line ends, not counting its line break. */
  endOf(line: number): number {
    if (line + 1 >= this.starts.length) return this.text.length;
    const next = this.startOf(line + 1);
    return next - (this.text.slice(Math.max(next - 2, 0), next) === "\r\n" ? 2 : 1);
  }

  textOf(line: number): string {
    return this.text.slice(this.startOf(line), this.endOf(line));
  }

  lineStartAt(offset: number): number {
    return this.startOf(this.positionAt(offset).line);
  }

  lineEndAt(offset: number): number {
    return this.endOf(this.positionAt(offset).line);
  }

  nextLineStartAt(offset: number): number {
    return this.startOf(this.positionAt(offset).line + 1);
  }

  indentAt(offset: number): string {
    return /^[ \t]*/.exec(this.textOf(this.positionAt(offset).line))?.[0] ?? "";
  }

  /** Whether only white space comes before the offset on its line. */
  leadsLine(offset: number): boolean {
    return this.indentAt(offset).length >= this.positionAt(offset).character;
  }

  /** The line break that the text uses. */
  get eol(): string {
    return this.text.slice(this.endOf(0), this.startOf(1)) || "\n";
  }
}
