import { lastAtOrBefore } from "../collections";

/** Both count from 0; `character` is in UTF-16 units, as in LSP. */
export interface Position {
  line: number;
  character: number;
}

export class Lines {
  private readonly starts = [0];

  constructor(private readonly text: string) {
    const scanned = text.includes("\r") ? text.replace(/\r(?!\n)/g, "\n") : text;
    for (let index = scanned.indexOf("\n"); index >= 0; index = scanned.indexOf("\n", index + 1))
      this.starts.push(index + 1);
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

  /** Before the line break. */
  endOf(line: number): number {
    const next = this.starts[line + 1];
    if (next === undefined) return this.text.length;
    return next - (this.text.endsWith("\r\n", next) ? 2 : 1);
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
