import { nameOfPlace, type Place } from "../../base/place";
import { visible } from "../../base/wording";
import type { Blocker } from "../../formats/files/policy-file";
import type { Because } from "../../monitor/because";
import { childAt, spanOf } from "../../syntax/document/locate";
import type { Node } from "../../syntax/document/document";
import { nodeAt } from "../../syntax/document/string-node";
import type { Span } from "../../syntax/document/syntax";
import type { Link, Sentence } from "./model";

/** Numbers the lines that a preview refers to. Most are referred to by many steps. */
export class Links {
  readonly all: Link[] = [];
  private readonly known = new Map<string, number>();

  /** A place that has been through JSON has no node, so the link goes to the start of its line. */
  to(place: Place): number {
    const node = nodeAt(place);
    if (node) return this.add(node, "", () => spanOf(node));
    const start = { line: place.line - 1, character: 0 };
    return this.all.push({ path: place.file, label: visible(nameOfPlace(place)), start, end: start }) - 1;
  }

  /** A link to a place, unless only a what-if wrote it, in which case no line of the file has it. */
  toWritten(place: Place | undefined): number | undefined {
    if (!place?.file) return undefined;
    const node = nodeAt(place);
    const isSupposed = node?.exists && node.document.roots[node.rootIndex]?.at(node.path).exists === false;
    return isSupposed ? undefined : this.to(place);
  }

  around(node: Node): number {
    return this.add(node, "whole", () => childAt(node).syntax);
  }

  sentence({ text, from, at }: Partial<Because> & { text: string }): Sentence {
    return { text: visible(text), from, link: this.toWritten(at) };
  }

  /** A syntax error stands at a place in the text, where there may be no node. */
  blocker({ text, cause = text, at }: Blocker): Sentence {
    const [syntax] = at.document.problems;
    const sentence = { text: visible(`${cause}.`), link: this.to(at) };
    return syntax && !at.parent ? { ...sentence, link: this.add(at, "syntax", () => syntax) } : sentence;
  }

  private add(node: Node, variant: string, locate: () => Span): number {
    const { path, lines } = node.document;
    const key = `${variant}\0${path}\0${node.id}`;
    let index = this.known.get(key);
    if (index === undefined) {
      const span = locate();
      const start = lines.positionAt(span.start);
      this.known.set(
        key,
        (index =
          this.all.push({
            path,
            label: `${visible(node.document.name)}:${start.line + 1}`,
            start,
            end: lines.positionAt(span.end),
          }) - 1),
      );
    }
    return index;
  }
}
