import { isWildcard, matchesGlob } from "../../base/glob";
import type { Place } from "../../base/place";
import { quote, series } from "../../base/wording";
import { type ArgumentTest, coversCondition } from "../../monitor/condition";
import type { Entry } from "../../monitor/policy";
import { nodeAt } from "../../syntax/document/string-node";
import type { ToolView } from "../calls/tool-view";

/** The patterns by which one policy makes a demand, and which the other lacks. */
export interface Patterns {
  /** As it completes "It was forbidden …". Absent for a tool's exact name, which the subject already gives. */
  phrase?: string;
  /** Where the first of the patterns is written. */
  at: Place;
}

const MOST_NAMED = 4;

function inArguments({ when }: Entry, others: readonly Entry[], view: ToolView): Patterns | undefined {
  const isKept = (test: ArgumentTest, glob: string): boolean =>
    others
      .flatMap((other) => other.when)
      .some((other) => coversCondition([other], [{ ...test, globs: [glob] }], (pointer) => view.readingOf(pointer)));
  const lacking = when
    .map((test) => ({ ...test, globs: test.globs.filter((glob) => !isKept(test, glob)) }))
    .filter(({ globs }) => globs.length > 0);
  const [first] = lacking;
  if (!first) return undefined;
  const clauses = lacking.map(
    ({ argument, globs }) =>
      `${quote(argument)} matches ${series(
        globs.map((glob) => quote(glob)),
        "or",
        MOST_NAMED,
      )}`,
  );
  const written = nodeAt(first.at)
    ?.strings()
    .find(({ text }) => text === first.globs[0]);
  return { phrase: `where ${series(clauses)}`, at: written?.node ?? first.at };
}

/** `others` are the entries of the other policy that make demands of the same kind on this tool. */
export function patternsLacking(entry: Entry, others: readonly Entry[], view: ToolView): Patterns | undefined {
  const ofArguments = inArguments(entry, others, view);
  if (ofArguments || others.length > 0) return ofArguments;
  const glob = entry.match.find(({ value }) => matchesGlob(value, view.ref));
  return glob && { phrase: isWildcard(glob.value) ? `by ${quote(glob.value)}` : undefined, at: glob.at };
}
