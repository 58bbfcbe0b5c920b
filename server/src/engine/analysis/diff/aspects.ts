import { matchesGlob } from "../../base/glob";
import { asList, isObject, type Json, type JsonObject } from "../../base/json";
import type { Place } from "../../base/place";
import { count, quote, series } from "../../base/wording";
import { REACH_WORDS } from "../../monitor/audience";
import { asWritten } from "../../monitor/condition";
import { DECISIONS } from "../../monitor/decide";
import { inCaseOf } from "../../monitor/dialect";
import { sourceMatch } from "../../monitor/entries";
import { pointerOf } from "../../monitor/items/pointer";
import { hasMembers } from "../../monitor/payload";
import type { CompiledPolicy, Reach, Sends } from "../../monitor/policy";
import { PLACEHOLDER, pointersIn } from "../../monitor/template";
import { isSameReading } from "../calls/atoms";
import { isTrusted, isUnresolvedStrictest, naming, resourcesOf, trustGlobsOf } from "../calls/resources";
import type { ToolView } from "../calls/tool-view";
import { instancesOf } from "../visibility-gaps/gaps";
import type { Aspect, Demand, Pair } from "./aspect";
import { fileArguments, memory, question } from "./asking";
import { claiming } from "./witness";

const rankOf = (policy: CompiledPolicy, setting: "on_leak" | "on_unresolved"): number =>
  DECISIONS.indexOf(policy[setting].value);

function areReadAlike(pointers: string[], { strict, lax }: Pair): boolean {
  return pointers.every((pointer) => isSameReading(strict.readingOf(pointer), lax.readingOf(pointer)));
}

/** Whether two templates give the same resources in every call. */
function isSameTemplate(held: string | undefined, wanted: string | undefined, pair: Pair): boolean {
  const spelling = (template: string, { policy }: ToolView): string =>
    JSON.stringify(
      template.split(PLACEHOLDER).map((part, index) => (index % 2 ? pointerOf(part) : inCaseOf(policy.dialect, part))),
    );
  if (held === undefined || wanted === undefined) return held === wanted;
  return spelling(held, pair.lax) === spelling(wanted, pair.strict) && areReadAlike(pointersIn(wanted), pair);
}

export const forbidden: Aspect = {
  name: "The call",
  field: "forbidden",
  measure: "decision",
  demandsOf: (entry) => (entry?.forbidden?.value ? [{}] : []),
  covers: () => true,
  says: (_, __, isLax) => (isLax ? "not forbidden" : "forbidden"),
};

const reviewOf = ({ callee }: ToolView): Place | undefined => callee.declarations.find(({ review }) => review)?.review;

const review: Aspect = {
  name: "Review",
  // Every aspect must name a field, but this one depends on no entry, so the choice means nothing.
  field: "forbidden",
  measure: "decision",
  demandsOf: (_, view) => (reviewOf(view) ? [{}] : []),
  covers: () => true,
  says: (_, __, isLax) => (isLax ? "not required" : "required"),
  placeOf: (_, view) => reviewOf(view),
};

const privilege: Aspect<Demand & { decision: "ask" | "deny" }> = {
  name: "From an untrusted context",
  field: "privileged",
  measure: "taint",
  demandsOf(entry, view) {
    return asList(view.privilegeOf(entry));
  },
  covers: (held, wanted) => held.decision === "deny" || wanted.decision === "ask",
  says(entry, view) {
    const [demand] = this.demandsOf(entry, view);
    const word = !demand ? "allowed" : demand.decision === "ask" ? "asked" : "denied";
    const names = series((demand?.vouchers ?? []).map(({ argument }) => quote(argument)));
    return names ? `${word} unless ${names} ${demand?.vouchers?.length === 1 ? "is" : "are"} vouched for` : word;
  },
  placeOf: (entry, view) => view.block ?? entry?.privileged?.at ?? view.believed[0]?.whyPrivileged.at,
};

const audience: Aspect<Demand & { reach: Reach | Sends["to"]; template?: string; pointers: string[] }> = {
  name: "Audience",
  field: "sends",
  measure: "audience",
  demandsOf(entry, view) {
    const reach = view.reachOf(entry);
    const template = entry?.sends?.resource?.value;
    const pointers = [...new Set(entry?.sends?.recipients.map(({ pointer }) => pointer))].sort();
    return reach === "none" ? [] : [{ reach, template, pointers }];
  },
  covers(held, wanted, pair) {
    const ranks = { public: rankOf(pair.lax.policy, "on_leak"), unknown: rankOf(pair.lax.policy, "on_unresolved") };
    const most =
      wanted.reach === "public" || wanted.reach === "unknown"
        ? ranks[wanted.reach]
        : Math.max(ranks.public, ranks.unknown);
    if (held.reach === "public" || held.reach === "unknown") return ranks[held.reach] >= most;
    // The recipients' arguments must be the same. Even one more is looser, since a call that gives only that one had an
    // unknown audience before.
    return (
      held.reach === wanted.reach &&
      isSameTemplate(held.template, wanted.template, pair) &&
      JSON.stringify(held.pointers) === JSON.stringify(wanted.pointers) &&
      areReadAlike(held.pointers, pair)
    );
  },
  says(entry, view) {
    const reach = view.reachOf(entry);
    if (reach === "resource") return `the readers of ${entry?.sends?.resource?.value}`;
    const pointers = entry?.sends?.recipients.map(({ pointer }) => pointer) ?? [];
    return reach === "recipients" ? `the recipients at ${series(pointers)}` : REACH_WORDS[reach];
  },
  placeOf: (entry, view) => entry?.sends?.at ?? view.believed[0]?.whyReach.at,
};

const carried: Aspect<Demand & { template: string }> = {
  name: "It carries",
  field: "carries",
  measure: "audience",
  demandsOf: (entry) =>
    entry?.carries ? [{ template: entry.carries.value, pointers: pointersIn(entry.carries.value) }] : [],
  covers: (held, wanted, pair) => isSameTemplate(held.template, wanted.template, pair),
  says: (entry) => entry?.carries?.value ?? "nothing",
};

/** Resources from which the lax policy trusts a result, in a call whose result the strict one may distrust. */
function newlyTrusted(
  held: string | undefined,
  wanted: string | undefined,
  pair: Pair,
  claims: boolean,
): (string | undefined)[] {
  const { strict, lax } = pair;
  const isSame = isSameTemplate(held, wanted, pair);
  const mine = resourcesOf(held, isSame ? [lax, strict] : [lax]);
  const theirs = isSame ? [] : resourcesOf(wanted, [strict]);
  if (mine === "undecided" || theirs === "undecided") return [undefined];
  const isDistrusted = (resource: string | undefined): boolean =>
    !isTrusted(strict, wanted, resource, { claimsTrust: claims });
  const trusted = mine.filter((resource) => isTrusted(lax, held, resource, { claimsTrust: claims }));
  return isSame ? trusted.filter(isDistrusted) : theirs.some(isDistrusted) ? trusted : [];
}

/** With `claims`, it is about results whose own label says that they are trusted. */
const integrity = (claims: boolean): Aspect<Demand & { template?: string; basis: Json }> => ({
  name: "Its results",
  field: "returns",
  measure: "integrity",
  demandsOf(entry, view) {
    const template = entry?.returns?.resource?.value;
    // `basis` holds everything that trust depends on, so that two policies with equal demands can be skipped without a
    // search.
    const lists = ["trusted_sources", "untrusted_sources"] as const;
    const { policy, ref, callee } = view;
    const basis = [
      lists.map((list) => sourceMatch(policy, list, ref) !== undefined),
      callee.declarations.map(({ returns }) => returns.untrusted.untrusted ?? null),
      callee.believed,
      template === undefined ? null : trustGlobsOf(policy),
    ];
    return [{ template, basis }];
  },
  covers: (held, wanted, pair) => newlyTrusted(held.template, wanted.template, pair, claims).length === 0,
  says: (_, __, isLax) => (isLax ? "trusted" : "untrusted"),
  trialsOf(trial, wanted, taken, pair) {
    const held = taken?.returns?.resource?.value;
    const names = (
      template: string | undefined,
      resources: (string | undefined)[] | "undecided",
      { policy }: ToolView,
    ): JsonObject[] =>
      template === undefined || resources === "undecided"
        ? []
        : resources.flatMap((resource) =>
            resource === undefined ? [] : [naming(resource, template, trial.args, policy.dialect)],
          );
    return [
      trial.args,
      ...names(held, newlyTrusted(held, wanted.template, pair, claims), pair.lax),
      ...names(wanted.template, resourcesOf(wanted.template, [pair.strict]), pair.strict),
    ].map((args) => ({ ...trial, args, ...(claims && { result: claiming({ untrusted: false }) }) }));
  },
  placeOf: (_, { policy, ref }) =>
    [...policy.untrusted_sources, ...policy.trusted_sources].find(({ value }) => matchesGlob(value, ref))?.at,
});

/** The demand that a result is private to a resource, or to an anonymous source if there is none. */
interface Source extends Demand {
  template?: string;
  /** True if the demand is dropped when anyone can read the resource. */
  isContainer?: boolean;
  /** The demand holds only for a result that has an object with these members. */
  has?: JsonObject;
}

const confidentiality = (claims: boolean): Aspect<Source> => ({
  name: "Confidentiality",
  field: "returns",
  measure: "sources",
  demandsOf(entry, view) {
    const level = view.levelOf(entry, { claimsPublic: claims });
    const origin = { template: entry?.returns?.resource?.value, isContainer: level === "container" };
    const exceptions = (entry?.returns?.private_when ?? []).flatMap(({ when, has, resource }) =>
      (has ? instancesOf(has.value) : [undefined]).map((members) => ({
        when,
        has: members,
        template: resource?.value,
      })),
    );
    return level === "public" ? exceptions : [origin, ...exceptions];
  },
  covers(held, wanted, pair) {
    const isFound = !held.has || (isObject(wanted.has) && hasMembers(wanted.has, mapToLists(held.has)));
    if (!isFound || (held.isContainer && !wanted.isContainer)) return false;
    return (
      isSameTemplate(held.template, wanted.template, pair) ||
      (held.template === undefined && isUnresolvedStrictest(pair.lax.policy))
    );
  },
  says(entry, view) {
    const { resource, private_when: exceptions = [] } = entry?.returns ?? {};
    const words = {
      public: "public",
      container: `as visible as ${resource?.value}`,
      private: `private to ${resource?.value ?? "nobody known"}`,
    };
    return (
      words[view.levelOf(entry, { claimsPublic: claims })] +
      (exceptions.length > 0 ? `, with ${count(exceptions.length, "exception")}` : "")
    );
  },
  trialsOf: (trial, { has = {} }) => [
    { ...trial, result: { ...(claims ? claiming({ sensitive: false }) : { content: [] }), structuredContent: has } },
  ],
});

/**
 * A result that labels itself private is private to its origin. If a `private_when` matches, it is private to that
 * exception's resource instead. So a new exception changes who may read the result, which is reported as a note since
 * it is usually meant.
 */
const ownLabel: Aspect<Demand & { exceptions: string[] }> = {
  name: "A result that labels itself private",
  field: "returns",
  measure: "sources",
  isNote: true,
  demandsOf: (entry) => [
    {
      exceptions: (entry?.returns?.private_when ?? []).flatMap(({ has, when, resource }) =>
        resource ? JSON.stringify([has?.value, asWritten(when), resource.value]) : [],
      ),
    },
  ],
  covers: (held, wanted) => held.exceptions.every((exception) => wanted.exceptions.includes(exception)),
  says: (_, __, isLax) => (isLax ? "private only to the resource of an exception that holds" : "private to its origin"),
  trialsOf: (trial) => [{ ...trial, result: claiming({ sensitive: true }) }],
};

/** Wraps each value in a list. In a `has`, a bare list means alternatives, but here a list is the value itself. */
function mapToLists(members: JsonObject): JsonObject {
  return Object.fromEntries(Object.entries(members).map(([key, value]) => [key, [value]]));
}

/** Compares the arguments that a transaction token binds. A demand without `bound` binds all of them. */
const binding: Aspect<Demand & { bound?: string }> = {
  name: "A token binds",
  field: "binding_params",
  measure: "binding",
  demandsOf: (entry) =>
    entry?.binding_params ? entry.binding_params.pointers.map(({ value }) => ({ bound: value })) : [{}],
  covers: (held, wanted) => held.bound === undefined || held.bound === wanted.bound,
  says: (entry) =>
    entry?.binding_params
      ? series(entry.binding_params.pointers.map(({ value }) => value)) || "nothing"
      : "every argument",
};

/**
 * The aspects to compare. Results' own labels count only if both policies believe the server, so that newly believing
 * it is reported once.
 */
export function aspectsOf({ strict, lax }: Pair): Aspect[] {
  const claims = strict.callee.believed && lax.callee.believed ? [false, true] : [false];
  return [
    forbidden,
    privilege,
    review,
    question,
    memory,
    fileArguments,
    audience,
    carried,
    ...claims.map(integrity),
    ...claims.map(confidentiality),
    ownLabel,
    binding,
  ];
}
