import type { Tool } from "../../mcp/definitions/tool";
import { type UnknownPart, unknownPartsOf } from "../../source/unknown-parts";
import type { Difference } from "./difference";

interface Written extends UnknownPart {
  /** The code that computes the value, without white space, so that reformatting is no change. */
  code?: string;
}

function unknownIn({ node: { document, rootIndex } }: Tool): Written[] {
  const syntax = document.lifted && document.syntax[rootIndex];
  return (syntax ? unknownPartsOf(syntax) : []).map((part) => ({
    ...part,
    code: part.span && document.text.slice(part.span.start, part.span.end).replace(/\s/g, ""),
  }));
}

/**
 * Compares the code behind values that could not be evaluated. Such values count as absent, so a change to them would
 * otherwise go unseen.
 */
export function compareUnknowns(subject: string, before: Tool, after: Tool): Difference[] {
  const earlier = unknownIn(before);
  return unknownIn(after).flatMap(({ name, mayLabel, code }): Difference[] => {
    const old = earlier.find((part) => part.name === name);
    if (old && old.code === code) return [];
    const fact = old
      ? `The code that gives ${name} changed, and only running it would tell how`
      : `Only running the code would now tell ${name}`;
    return mayLabel
      ? [{ direction: "looser", subject, text: `${fact}, so it may be looser.`, undecided: true, at: after.written }]
      : [{ direction: "changed", subject, text: `${fact}.`, at: after.written }];
  });
}
