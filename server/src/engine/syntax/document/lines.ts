import type { Rope } from "./rope";
import type { TextEdit } from "./text-edit";

/** Both count from 0; `character` is in UTF-16 units, as in LSP. */
export interface Position {
  line: number;
  character: number;
}

/** The starts of lines that lie after `from` and no later than `to`. */
function lineStartsIn(text: string | Rope, from: number, to: number): number[] {
  const starts = [];
  const lineBreak = /\r\n?|\n/g;
  const part = text.slice(from, to + 1);
  while (lineBreak.test(part) && from + lineBreak.lastIndex <= to) starts.push(from + lineBreak.lastIndex);
  return starts;
}

export class Lines {
  /** Where each line starts. From `movedFrom` on, `moved` is still to be added, so that typing within a line need not rewrite this. */
  private starts = Int32Array.of(0);
  private movedFrom = 0;
  private moved = 0;

  /** Given the lines of an earlier text and the edit since, it reads only the part that the edit touched. */
  constructor(
    private readonly text: string | Rope,
    earlier?: { lines: Lines; edit: TextEdit },
  ) {
    const { lines, edit } = earlier ?? { lines: this, edit: { start: 0, end: 0, text } };
    const distance = edit.text.length - (edit.end - edit.start);
    // An edit can join a CR to an LF, or part them, so one more character is read on each side of it.
    const from = Math.max(edit.start - 1, 0);
    const kept = lines.lineAt(from) + 1;
    const resumed = lines.lineAt(edit.end + 1) + 1;
    const fresh = lineStartsIn(text, from, edit.end + distance + 1);
    const onlyMoves =
      fresh.length === resumed - kept &&
      fresh.every((start, index) => start === lines.startOf(kept + index) + distance);
    if (onlyMoves && (lines.moved === 0 || lines.movedFrom === kept)) {
      this.starts = lines.starts;
      this.movedFrom = kept;
      this.moved = lines.moved + distance;
      return;
    }
    const starts = new Int32Array(kept + fresh.length + lines.starts.length - resumed);
    starts.set(lines.starts.subarray(0, kept));
    starts.set(fresh, kept);
    starts.set(lines.starts.subarray(resumed), kept + fresh.length);
    // `movedFrom` goes to this edit, so only the lines between it and the last edit need rewriting.
    for (let line = lines.movedFrom; line < kept && lines.moved !== 0; line++) starts[line] = lines.startOf(line);
    for (let line = resumed; line < lines.movedFrom; line++)
      starts[line - resumed + kept + fresh.length] = lines.startOf(line) - lines.moved;
    this.starts = starts;
    this.movedFrom = kept + fresh.length;
    this.moved = lines.moved + distance;
  }

  private lineAt(offset: number): number {
    let low = 0;
    for (let high = this.starts.length - 1; low < high;) {
      const middle = (low + high + 1) >> 1;
      if (this.startOf(middle) <= offset) low = middle;
      else high = middle - 1;
    }
    return low;
  }

  positionAt(offset: number): Position {
    const line = this.lineAt(offset);
    return { line, character: offset - this.startOf(line) };
  }

  offsetAt({ line, character }: Position): number {
    return Math.min(this.startOf(line) + character, this.endOf(line));
  }

  startOf(line: number): number {
    const start = this.starts[line];
    return start === undefined ? this.text.length : line < this.movedFrom ? start : start + this.moved;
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
