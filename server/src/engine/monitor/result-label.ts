import { once, unique, uniqueBy } from "../base/collections";
import { shortDigestOf } from "../base/hash";
import { quote, series } from "../base/wording";
import { type Because, because, becauseOfField } from "./because";
import { type Callee, fieldsFor, isUnderFlowRules, type ResolvedCall } from "./call";
import { type Axis, type Claim, claimsOf, type ResultSource } from "./claims";
import { asWritten, evaluate } from "./condition";
import { inCaseOf } from "./dialect";
import { sourceMatch } from "./entries";
import { anonymousSource, type Integrity, type Label } from "./label";
import type { Mark } from "./memory";
import { findInPayload, hasMembers, type Payload, payloadOf } from "./payload";
import type { Exception, Returns } from "./policy";
import { fill } from "./template";
import { isOverTools } from "./tool-ref";

export interface ResultLabel {
  label: Label;
  integrity: Because[];
  confidentiality: Because[];
  /** Whether the server itself says that it is untrusted. */
  claimedUntrusted: boolean;
  /** How the call changes what the monitor remembers. */
  marks?: Mark[];
}

/**
 * The claims on one axis. `strict` ones always count. `lax` is a lax claim that is believed, and `ignored` one that is
 * not.
 */
interface Claimed {
  strict: Claim[];
  lax?: Claim;
  ignored?: Claim;
}

/** The `ResultSource` of a live result, which is in no file that could be pointed at. */
const UNWRITTEN: ResultSource = { placeOf: () => undefined, recordAxes: () => undefined };

const LAX_WORDS = { private: "public", untrusted: "trusted" };

function claimedOn(axis: Axis, claims: Claim[], { believed, declarations }: Callee): Claimed {
  const strict = claims.filter((claim) => claim[axis]);
  const lax = claims.filter((claim) => claim[axis] === false);
  const counting = believed ? lax.find(({ onBlock }) => !onBlock) : undefined;
  if (strict.length > 0) return { strict };
  if (counting) return { strict, lax: counting };

  const declared = declarations.map(({ returns }) => returns[axis]);
  const declaredLax = declared.every((claim) => claim[axis] === false) ? declared[0] : undefined;
  const declaredStrict = declared.filter((claim) => claim[axis]);
  return believed && declaredLax
    ? { strict, lax: declaredLax }
    : { strict: declaredStrict, ignored: lax[0] ?? declaredLax };
}

function says(claim: Claim, word: string): Because {
  // A flaw's text quotes the result. A live result may hold secrets, and must not reach a log that way.
  const flaw = claim.at ? claim.flaw : "it is malformed";
  const text = claim.flaw ? `${claim.speaker} counts as ${word}, because ${flaw}.` : `${claim.speaker} says ${word}.`;
  return because("server", text, claim.at);
}

function ignoredClaim({ ignored }: Claimed, axis: Axis, { believed, serverName }: Callee): Because[] {
  if (!ignored) return [];
  const why = believed ? "one block cannot vouch for a whole result" : `the policy does not believe ${serverName}`;
  return [because("server", `${ignored.speaker} says ${LAX_WORDS[axis]}, but ${why}.`, ignored.at)];
}

function integrityOf(
  call: ResolvedCall,
  claims: Claim[],
  returns: Returns | undefined,
  resource: string | undefined,
): [Integrity, Because[]] {
  const claimed = claimedOn("untrusted", claims, call.callee);
  const distrusted = sourceMatch(call.policy, "untrusted_sources", call.ref, resource);
  const trusted = sourceMatch(call.policy, "trusted_sources", call.ref, resource);
  if (claimed.strict[0]) return ["untrusted", [says(claimed.strict[0], "untrusted")]];
  if (distrusted)
    return ["untrusted", [because("policy", `untrusted_sources lists ${distrusted.value}.`, distrusted.at)]];
  const unfilled = resource === undefined ? returns?.resource : undefined;
  const doubted = unfilled && call.policy.untrusted_sources.find(({ value }) => !isOverTools(value));
  if (unfilled && doubted) {
    const text = `The arguments do not fill ${unfilled.value}, so the result may come from a resource that untrusted_sources lists.`;
    return ["untrusted", [because("policy", text, doubted.at)]];
  }
  if (claimed.lax) return ["trusted", [says(claimed.lax, "trusted")]];
  if (trusted) return ["trusted", [because("policy", `trusted_sources lists ${trusted.value}.`, trusted.at)]];
  return [
    "untrusted",
    [
      ...ignoredClaim(claimed, "untrusted", call.callee),
      because("default", "Nothing vouches for the result, so it is untrusted."),
    ],
  ];
}

/** Why a `private_when` holds, if it does. */
function exceptionHolds(exception: Exception, call: ResolvedCall, payload: () => Payload): string | undefined {
  const { when } = exception;
  const has = exception.has?.value;
  const outcome = evaluate(when, call.arguments);
  if (outcome === "fails") return undefined;
  if (!has) return `the arguments ${outcome === "holds" ? "match" : "may match"} ${quote(asWritten(when))}`;
  if (findInPayload(payload(), (object) => hasMembers(object, has))) return `the result has ${quote(has)}`;
  return payload().opaque ? `the result cannot be searched for ${quote(has)}` : undefined;
}

/** Whether `returns` makes this result private, and the reason. */
function byReturns(returns: Returns, resource: string | undefined, { readers }: ResolvedCall): [boolean, Because] {
  const { value: level, at } = returns.confidentiality;
  const explain = (text: string): Because => becauseOfField(returns, text, at);
  if (level !== "container") return [level !== "public", explain(`The policy says that results are ${level}.`)];
  if (resource === undefined)
    return [true, explain(`The arguments do not fill ${returns.resource?.value}, so the result is private.`)];
  const found = readers.lookUp(resource).readers;
  const visibility =
    found === "public"
      ? "is public"
      : found === "unreachable"
        ? "cannot be looked up, so it counts as private"
        : "is private";
  return [found !== "public", explain(`The result is as visible as ${resource}, which ${visibility}.`)];
}

function byDefault(claimed: Claimed, call: ResolvedCall): [boolean, Because[]] {
  if (claimed.lax) return [false, [says(claimed.lax, "public")]];
  if (claimed.strict.length > 0) return [true, []];
  return [
    true,
    [
      ...ignoredClaim(claimed, "private", call.callee),
      because(
        "default",
        "The policy has no returns for this tool and nothing vouches for the result, so it is private.",
      ),
    ],
  ];
}

function sourcesOf(
  call: ResolvedCall,
  claims: Claim[],
  payload: () => Payload,
  returns: Returns | undefined,
  resource: string | undefined,
): [string[], Because[]] {
  const anonymous = anonymousSource(call.step);
  const { believed } = call.callee;
  const claimed = claimedOn("private", claims, call.callee);
  const evidenceOf = ({ ref }: Claim): string | undefined =>
    believed && ref !== undefined ? inCaseOf(call.policy.dialect, ref) : undefined;
  const named = claimed.strict.map((claim) => evidenceOf(claim) ?? anonymous);
  const origin = resource !== undefined ? [resource] : named.length > 0 ? named : [anonymous];

  const [addsOrigin, first] = returns ? byReturns(returns, resource, call) : byDefault(claimed, call);
  const sources = addsOrigin ? [...origin] : [];
  const why = [first].flat();

  for (const exception of returns?.private_when ?? []) {
    const cause = exceptionHolds(exception, call, payload);
    if (!cause) continue;
    const added = fill(exception.resource?.value, call.arguments) ?? [anonymous];
    sources.push(...added);
    why.push(
      because(
        "policy",
        `An exception adds the source${added.length > 1 ? "s" : ""} ${series(added)}, because ${cause}.`,
        exception.at,
      ),
    );
  }

  for (const claim of claimed.strict) {
    why.push(says(claim, "private"));
    const evidence = evidenceOf(claim);
    const entry = evidence !== undefined && call.readers.entryFor(evidence) && call.readers.lookUp(evidence);
    if (!entry) continue;
    sources.push(entry.resource);
    why.push(
      because("session", `Its evidence, ${entry.resource}, has readers of its own, so it is a source.`, entry.at),
    );
  }

  return [unique(claimed.strict.length > 0 && sources.length === 0 ? origin : sources), why];
}

/**
 * Marks untrusted text that the policy does not count as the project's own. A repeated call has the same key, and so
 * adds none.
 */
function outsideTextIn(call: ResolvedCall, resources: (string | undefined)[], isClaimed: boolean): Mark[] {
  const { policy, ref, args, callee } = call;
  const outside = resources.filter(
    (resource) =>
      isClaimed ||
      !sourceMatch(policy, "own_sources", ref, resource) ||
      sourceMatch(policy, "untrusted_sources", ref, resource),
  );
  if (outside.length === 0) return [];
  return [
    {
      is: "outside text",
      key: shortDigestOf([ref, args ?? null]),
      name: outside[0]?.replace(/^\w+:/, "") ?? callee.name,
    },
  ];
}

export function labelResult(call: ResolvedCall): ResultLabel {
  const claims = claimsOf(call.result, call.resultSource ?? UNWRITTEN);
  const payload = once(() => payloadOf(call.result));
  // The label is worked out for each `returns` that applies, and for each resource that it gives. These are joined.
  const parts = fieldsFor(call, "returns").flatMap((returns) =>
    (fill(returns?.resource?.value, call.arguments) ?? [undefined]).map((resource) => ({
      resource,
      integrity: integrityOf(call, claims, returns, resource),
      sources: sourcesOf(call, claims, payload, returns, resource),
    })),
  );
  const integrity = parts.some((part) => part.integrity[0] === "untrusted") ? "untrusted" : "trusted";
  const withoutRepeats = (sentences: Because[]): Because[] =>
    parts.length === 1 ? sentences : uniqueBy(sentences, ({ text }) => text);
  const claimedUntrusted = claims.some(({ untrusted }) => untrusted);
  const untrusted = parts.filter((part) => part.integrity[0] === "untrusted").map(({ resource }) => resource);
  return {
    label: { integrity, sources: unique(parts.flatMap((part) => part.sources[0])) },
    integrity: withoutRepeats(parts.flatMap((part) => (part.integrity[0] === integrity ? part.integrity[1] : []))),
    confidentiality: withoutRepeats(parts.flatMap((part) => part.sources[1])),
    claimedUntrusted,
    marks: call.policy.byActions && outsideTextIn(call, untrusted, claimedUntrusted),
  };
}

/** Adds an enforcer's view. A result is untrusted if the enforcer, its own label or the flow rules say so. */
export function withIntegrity(
  result: ResultLabel,
  call: ResolvedCall,
  [integrity, why]: [Integrity, Because],
): ResultLabel {
  const { delegate } = call.callee;
  const counts = result.claimedUntrusted || isUnderFlowRules(call);
  const { sources } = result.label;
  return {
    ...result,
    label: {
      integrity: counts && integrity === "trusted" ? result.label.integrity : integrity,
      sources: delegate === undefined ? sources : [],
    },
    integrity: counts ? [why, ...result.integrity] : [why],
    confidentiality: delegate === undefined ? result.confidentiality : [],
  };
}
