import { unique } from "../../base/collections";
import { type AssayPolicy, coreOf, matchesName, OBLIGATIONS, type ToolListName } from "./policy";

/** A tool name that stands for all the names which a policy's patterns treat alike. */
export interface Sample {
  name: string;
  /** What to call it in a report. */
  label: string;
  /** The labels of the two patterns, if it stands for the names that match both. */
  overlapOf?: string[];
}

const isWildcard = (pattern: string): boolean => pattern.startsWith("*") || pattern.endsWith("*");

/** The most general name that matches all the patterns, if any name does. `filler` is a character that none of them has. */
function nameMatching(patterns: string[], filler: string): string {
  const coresOf = (some: string[]): string[] => some.map(coreOf).sort((a, b) => b.length - a.length);
  const [prefix = ""] = coresOf(patterns.filter((pattern) => !pattern.startsWith("*") && pattern.endsWith("*")));
  const [suffix = ""] = coresOf(patterns.filter((pattern) => pattern.startsWith("*") && !pattern.endsWith("*")));
  const inner = coresOf(patterns.filter((pattern) => pattern.startsWith("*") && pattern.endsWith("*")));
  return [prefix, ...inner, suffix].join(filler);
}

/**
 * Sample tool names that show every way in which one policy is looser than another. A tool gains a right by matching one
 * pattern that allows it and at most one that restricted it, so one name for each pattern and for each such pair is enough.
 */
export function sampleNames(policies: AssayPolicy[]): Sample[] {
  const wildcardsOf = (...lists: ToolListName[]): string[] =>
    unique(policies.flatMap((policy) => lists.flatMap((list) => policy.patterns(list).map(({ text }) => text)))).filter(
      isWildcard,
    );
  const allowing = wildcardsOf("allow");
  const restricting = wildcardsOf("deny", ...OBLIGATIONS);
  const mentions = unique(policies.flatMap(({ toolMentions }) => toolMentions.map(({ text }) => text)));
  const exact = new Set(policies.flatMap(({ exactNames }) => exactNames.map(({ text }) => text)));

  const used = new Set(mentions.join(""));
  let point = 0;
  while (used.has(String.fromCodePoint(point))) point++;
  const filler = String.fromCodePoint(point);

  return [
    ...mentions.flatMap((label) => [
      ...(isWildcard(label) ? [{ label, name: nameMatching([label], filler) }] : []),
      ...(!isWildcard(label) || exact.has(label) ? [{ label, name: label }] : []),
    ]),
    { label: "any other tool", name: filler },
    ...allowing.flatMap((one) =>
      restricting.map((other): Sample => ({
        label: `tools that match both ${one} and ${other}`,
        name: nameMatching([one, other], filler),
        overlapOf: [one, other],
      })),
    ),
  ].filter(({ name, overlapOf = [] }: Sample) => overlapOf.every((pattern) => matchesName(pattern, name)));
}
