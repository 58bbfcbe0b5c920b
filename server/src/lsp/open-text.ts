import { TextDocumentContentChangeEvent } from "vscode-languageserver/node";
import { Lines } from "../engine/syntax/document/lines";
import { Rope } from "../engine/syntax/document/rope";

/**
 * The text of a file that the client has open. It replaces the library's `TextDocument`, which copies the text and rewrites the offset of
 * every later line on each keystroke.
 */
export class OpenText {
  text: Rope;
  private lines?: Lines;

  constructor(
    readonly uri: string,
    readonly languageId: string,
    public version: number,
    text: string,
  ) {
    this.text = new Rope(text);
  }

  update(changes: TextDocumentContentChangeEvent[], version: number): this {
    for (const change of changes) {
      if (!TextDocumentContentChangeEvent.isIncremental(change)) {
        this.text = new Rope(change.text);
        this.lines = undefined;
        continue;
      }
      const lines = this.lines ?? new Lines(this.text);
      const ends = [lines.offsetAt(change.range.start), lines.offsetAt(change.range.end)];
      const edit = { start: Math.min(...ends), end: Math.max(...ends), text: change.text };
      this.text = this.text.edited(edit);
      this.lines = new Lines(this.text, { lines, edit });
    }
    this.version = version;
    return this;
  }
}
