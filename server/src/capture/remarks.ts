const SHOWN_LINES = 8;
/** A line of a stack trace in JavaScript, Java, .NET, Python or Go. */
const STACK_LINE = /^\s+(at |File "|\.\.\. \d+ |\/\S+:\d+)|^[\s^~{}]*$|^Node\.js v\d/;
const ERROR_LINE = /^\s*([\w.$]*(Error|Exception)( \[\w+\])?|panic|Caused by):|\b(error|fatal|ERROR|FATAL)\b[:\] ]/;

/** Keeps the lines of a server's output that are most likely to say why it failed. */
export class Remarks {
  private lastLines: string[] = [];
  private errorLines: string[] = [];

  add(line: string): void {
    if (STACK_LINE.test(line)) return;
    this.lastLines = [...this.lastLines, line].slice(-SHOWN_LINES);
    // The first error is often the cause of the later ones.
    if (ERROR_LINE.test(line)) this.errorLines = [this.errorLines[0] ?? line, line];
  }

  clear(): void {
    this.lastLines = [];
    this.errorLines = [];
  }

  /** The last lines, after any errors that came before them. */
  get summary(): string[] {
    return [...new Set([...this.errorLines.filter((line) => !this.lastLines.includes(line)), ...this.lastLines])];
  }

  /** The single most useful line. */
  get headline(): string | undefined {
    return this.errorLines[0] ?? this.lastLines.at(-1);
  }
}
