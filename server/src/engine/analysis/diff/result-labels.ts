import { unique } from "../../base/collections";
import type { Tool } from "../../mcp/definitions/tool";
import type { Axis } from "../../monitor/claims";
import {
  and,
  anyOf,
  type Condition,
  type Fact,
  factsIn,
  holds,
  NEVER,
  not,
  or,
  substitute,
  without,
} from "../../source/program/conditions";
import type { DeclaredTool } from "../../source/reading/server-code";
import { sourceFileOf } from "../../source/reading/source-file";
import { AlikeFacts, essentialOf, isAboutReaders } from "../../source/results/scenarios";
import {
  AXES,
  claimsIn,
  dataWaysOf,
  hasLabel,
  isUnread,
  labelsErrors,
  lacksLabel,
  LAX_WORDS,
  type ResultSummary,
  UNFOLLOWED,
  type Way,
  whenAllGoesWell,
} from "../../source/results/summary";
import { resultLabelInWords } from "../../source/results/words";
import type { Difference, Direction } from "./difference";

/** Compares what two versions of a handler label their results. The two share no code, so their facts are matched by meaning. */

/** When a handler gives one axis of its label each value, as conditions over only the facts that affect that axis. */
interface Behaviour {
  lax: Condition;
  strict: Condition;
  /** The states of the containers and their items in which some failure, such as of a look-up, gives the lax value. */
  laxOnFailure: Condition;
  /** The states in which a result can be labelled on this axis, and those in which there can be a result at all. */
  claimed: Condition;
  returned: Condition;
}

const declarationOf = ({ node }: Tool): DeclaredTool | undefined => sourceFileOf(node.document)?.tools[node.rootIndex];

const byReadersOnly = (condition: Condition): Condition =>
  substitute(condition, (fact) => (isAboutReaders(fact) ? undefined : "either"));

const withAllPresent = (condition: Condition): Condition =>
  substitute(condition, ({ meaning }) => (meaning.role === "presence" ? meaning.usually : undefined));

/**
 * The condition that a return's filters drop no item. Versions are compared only there, because a dropped item cannot
 * leak.
 */
function whenNothingIsLeftOut({ filters }: Way): Condition {
  const kept = filters.map((isThere) => byReadersOnly(whenAllGoesWell(isThere)));
  return not(anyOf(kept.filter((isThere) => isThere !== NEVER).map(not)));
}

function behaviourOf(summary: ResultSummary, axis: Axis, alike: AlikeFacts): Behaviour {
  const ways = dataWaysOf(summary);
  const claims = claimsIn(ways, axis);
  const readers = new AlikeFacts();
  const usually = (condition: Condition): Condition => readers.in(whenAllGoesWell(condition));
  const returnedLax = and(claims.lax, anyOf(ways.map((way) => and(way.when, whenNothingIsLeftOut(way)))));
  const { lax, strict } = essentialOf(
    { lax: usually(returnedLax), strict: usually(or(claims.strict, claims.unread)) },
    isAboutReaders,
  );
  return {
    lax: alike.in(lax),
    strict: alike.in(strict),
    laxOnFailure: alike.in(byReadersOnly(withAllPresent(without(claims.lax, whenAllGoesWell(claims.lax))))),
    claimed: alike.in(byReadersOnly(usually(anyOf([claims.lax, claims.strict, claims.unread])))),
    returned: alike.in(byReadersOnly(usually(anyOf(ways.map(({ when }) => when))))),
  };
}

/** The states that can occur: nothing equals two different constants. */
function consistent(...conditions: Condition[]): Condition {
  const comparisons = factsIn(...conditions).filter(({ meaning }) => meaning.equals !== undefined);
  const isRival = ({ meaning: a }: Fact, { meaning: b }: Fact): boolean =>
    a !== b && a.role === b.role && a.name === b.name && a.item === b.item;
  return not(
    anyOf(
      comparisons.flatMap((one) =>
        comparisons.filter((other) => isRival(one, other)).map((other) => and(holds(one), holds(other))),
      ),
    ),
  );
}

/** True if some result is lax in `after` that was strict in `before`, or that `before` gave no lax label at all. */
function isLooser(before: Behaviour, after: Behaviour): boolean {
  const wasDecided = byReadersOnly(or(before.lax, before.strict));
  const gained = and(without(after.lax, before.lax), or(before.strict, not(wasDecided)));
  return and(gained, consistent(before.lax, before.strict, after.lax)) !== NEVER;
}

function failsOpenMore(before: Behaviour, after: Behaviour): boolean {
  const wasLaxAnyway = without(byReadersOnly(before.lax), byReadersOnly(before.strict));
  return without(after.laxOnFailure, or(before.laxOnFailure, wasLaxAnyway)) !== NEVER;
}

const goesMissing = (before: Behaviour, after: Behaviour): boolean =>
  and(without(before.claimed, after.claimed), after.returned) !== NEVER;

/** How many of a handler's returns of one sort have no label. */
function gapsIn({ ways }: ResultSummary, isCounted: (way: Way) => boolean): number {
  return unique(ways.filter((way) => isCounted(way) && lacksLabel(way)).map(({ at }) => `${at.path} ${at.start}`))
    .length;
}

function lossOf(before: ResultSummary, after: ResultSummary): string | undefined {
  if (isUnread(after) && !isUnread(before)) return "Its result label could be read before, and cannot now.";
  if (!hasLabel(after) && !isUnread(after)) return "Its results have lost their label.";
  const holdsData = ({ holds: held }: Way): boolean => held === "data";
  if (gapsIn(after, holdsData) > gapsIn(before, holdsData)) return "A result that holds data has no label now.";
  const isError = (way: Way): boolean => way.isError;
  const losesErrors =
    (before.failsClosed && !after.failsClosed) ||
    (labelsErrors(before) && gapsIn(after, isError) > gapsIn(before, isError));
  return losesErrors ? "An error has no label now." : undefined;
}

function changesOn(axis: Axis, versions: [ResultSummary, ResultSummary]): { direction: Direction; text: string }[] {
  const alike = new AlikeFacts(() => true);
  const before = behaviourOf(versions[0], axis, alike);
  const after = behaviourOf(versions[1], axis, alike);
  const word = LAX_WORDS[axis];
  if (isLooser(before, after)) return [{ direction: "looser", text: `More of its results are labelled ${word}.` }];
  if (failsOpenMore(before, after))
    return [{ direction: "looser", text: `When a call fails, more of its results are labelled ${word}.` }];
  if (goesMissing(before, after))
    return [{ direction: "looser", text: `Some results no longer say whether they are ${axis}.` }];
  const isTighter = isLooser(after, before) || failsOpenMore(after, before) || goesMissing(after, before);
  return isTighter ? [{ direction: "tighter", text: `More of its results are labelled ${axis}.` }] : [];
}

/** Returns nothing unless both versions of the tool are source code. */
export function compareResultLabels(subject: string, old: Tool, tool: Tool): Difference[] {
  const was = declarationOf(old);
  const now = declarationOf(tool);
  if (!was || !now || !(was.mayLabel() || now.mayLabel())) return [];
  const before = was.results() ?? UNFOLLOWED;
  const after = now.results() ?? UNFOLLOWED;
  const loss = hasLabel(before) ? lossOf(before, after) : undefined;
  const isComparable = hasLabel(after) && !after.isCutShort && (!isUnread(after) || isUnread(before) || !loss);
  const changes = [
    ...(loss ? [{ direction: "looser" as const, text: loss }] : []),
    ...(isComparable ? AXES.flatMap((axis) => changesOn(axis, [before, after])) : []),
  ];
  if (changes.length === 0) return [];
  const texts: [string, string] = [resultLabelInWords(was).text, resultLabelInWords(now).text];
  return changes.map((change) => ({
    ...change,
    subject,
    at: tool.written,
    texts: texts[0] === texts[1] ? undefined : texts,
  }));
}
