import { groupBy, memoize, unique } from "../../base/collections";
import { quote, series } from "../../base/wording";
import type { Axis } from "../../monitor/claims";
import {
  and,
  anyOf,
  type Case,
  casesOf,
  type Condition,
  everyOf,
  type Fact,
  factsIn,
  type Meaning,
  NEVER,
} from "../program/conditions";
import { AlikeFacts, essentialOf, publicAfterFailure } from "./scenarios";
import {
  AXES,
  claimsIn,
  dataWaysOf,
  hasLabel,
  isUnread,
  lacksLabel,
  LAX_WORDS,
  type ResultSummary,
  type Way,
  whenAllGoesWell,
} from "./summary";

/** Says in words what a tool's results are labelled. */

const MOST_CASES = 3;

export interface LabelInWords {
  text: string;
  state: "labelled" | "unlabelled" | "unread";
  /** True if some or all of its results have no label, or one that cannot be read. */
  isGap: boolean;
}

const withArticle = (noun: string): string => `${/^[aeiou]/.test(noun) ? "an" : "a"} ${noun}`;
const spaced = (name: string): string => name.replaceAll("_", " ");

export const containerOf = ({ noun }: Meaning): string => noun ?? "container";

/** What a fact says of its subject, as in "is a draft". */
function predicateOf({ role, name, equals }: Meaning, { value }: { value: boolean }): string {
  if (role === "private") return value ? "is private" : "is public";
  const is = value ? "is" : "is not";
  if (role === "internal") return `${is} internal`;
  if (equals !== undefined)
    return `has ${value ? "the" : "another"} ${spaced(name)}${value ? "" : " than"} ${quote(equals)}`;
  if (name === "draft") return `${is} a draft`;
  return /(ed|al|ive)$/.test(name) ? `${is} ${spaced(name)}` : `has ${value ? "" : "no "}${quote(name)}`;
}

/** `values` are those of one fact, or of the same fact about several items. */
function clauseOf(meaning: Meaning, values: boolean[]): string {
  const { role, name, equals, item } = meaning;
  const [value = true] = values;
  if (role === "argument")
    return equals === undefined
      ? `${quote(name)} is ${value ? "given" : "left out"}`
      : `${quote(name)} is ${value ? "" : "not "}${quote(equals)}`;
  if (role !== "private" && role !== "internal" && role !== "member")
    return name ? `${name} is ${value}` : "another test passes";
  const noun = role === "member" ? (meaning.noun ?? "item") : containerOf(meaning);
  if (item === undefined) return `the ${noun} ${predicateOf(meaning, { value })}`;
  if (values.length === 1) return `${withArticle(noun)} ${predicateOf(meaning, { value })}`;
  return value || role === "private"
    ? `every ${noun} ${predicateOf(meaning, { value })}`
    : `no ${noun} ${predicateOf(meaning, { value: true })}`;
}

const subjectOf = ({ role, name, item }: Meaning): string => `${role} ${name} ${item}`;

function caseInWords(values: Case): string {
  const isVisibility = ([{ meaning }]: [Fact, boolean]): number => Number(meaning.role === "private");
  // Once the words say that "mode" is "a", they need not add that it is not "b".
  const settled = [...values].flatMap(([{ meaning }, value]) =>
    value && meaning.equals !== undefined ? [subjectOf(meaning)] : [],
  );
  const needed = [...values].filter(
    ([{ meaning }, value]) => value || meaning.equals === undefined || !settled.includes(subjectOf(meaning)),
  );
  const ordered = needed.sort((a, b) => isVisibility(b) - isVisibility(a));
  const alike = groupBy(
    ordered,
    ([{ meaning }, value]) =>
      `${meaning.role} ${meaning.name} ${meaning.equals} ${meaning.item === undefined} ${value}`,
  );
  const clauses = [...alike.values()].map((same) =>
    clauseOf(
      same[0][0].meaning,
      same.map(([, value]) => value),
    ),
  );
  return series(unique(clauses));
}

function axisInWords(ways: Way[], axis: Axis): string | undefined {
  const claims = claimsIn(ways, axis);
  const alike = new AlikeFacts();
  // The words speak of the items that are returned, so what filters them need not be mentioned.
  const isWhole = anyOf(ways.map(({ when, filters }) => everyOf([when, ...filters]) || when));
  const usually = (condition: Condition): Condition => alike.in(whenAllGoesWell(and(condition, isWhole)));
  const { lax, strict } = essentialOf({
    lax: usually(claims.lax),
    strict: usually(claims.strict),
  });
  const word = LAX_WORDS[axis];
  if (claims.unread !== NEVER) return `${word} or ${axis}, by code that cannot be read`;
  if (lax === NEVER) return strict === NEVER ? undefined : axis;
  if (strict === NEVER) return word;
  const cases = unique(casesOf(lax, strict, MOST_CASES * 2).map(caseInWords));
  if (cases.length > MOST_CASES) {
    const names = factsIn(lax, strict).map(({ meaning }) =>
      meaning.role === "private" ? "visibility" : spaced(meaning.name),
    );
    return `${word} or ${axis}, depending on ${series(unique(names.filter(Boolean)), "and", 4)}`;
  }
  const failsOpen = axis === "private" && publicAfterFailure(ways) !== undefined;
  return `${word} only if ${cases.join(", or ")}${failsOpen ? ", or a look-up fails" : ""}`;
}

export const labelInWords = memoize((summary: ResultSummary): LabelInWords => {
  const ways = dataWaysOf(summary);
  if (summary.isCutShort || (!hasLabel(summary) && (isUnread(summary) || summary.ways.length === 0)))
    return { text: "label cannot be read", state: "unread", isGap: true };
  const halves = AXES.flatMap((axis) => axisInWords(ways, axis) ?? []);
  if (halves.length === 0) return { text: "no label", state: "unlabelled", isGap: true };
  const isPartial = ways.some(lacksLabel);
  return {
    text: [...halves, ...(isPartial ? ["some returns have no label"] : [])].join("; "),
    state: "labelled",
    isGap: isPartial || isUnread(summary),
  };
});

/** `tool` is a tool that source code declares. */
export function resultLabelInWords(tool: {
  results(): ResultSummary | undefined;
  server: { mayLabel: boolean };
}): LabelInWords {
  if (!tool.server.mayLabel) return { text: "no label", state: "unlabelled", isGap: true };
  const summary = tool.results();
  return summary ? labelInWords(summary) : { text: "label cannot be read", state: "unread", isGap: true };
}
