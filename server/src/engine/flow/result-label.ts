import { once, unique } from "../collections";
import type { Node } from "../document/node";
import { quote } from "../wording";
import { fill, whenHolds } from "./arguments";
import { type Because, because, becauseOfEntry } from "./because";
import type { Call } from "./call";
import { type Claim, claimsOf } from "./claims";
import { declaredReturn } from "./declared";
import { anonymousSource, type Integrity, type Label } from "./label";
import { findInPayload, hasMembers, type Payload, payloadOf } from "./payload";

export interface ResultLabel {
  label: Label;
  integrity: Because[];
  confidentiality: Because[];
  /** Whether the server itself says that it is untrusted. */
  claimedUntrusted: boolean;
}

type Axis = "private" | "untrusted";

/** The claims on one axis: the strict ones, or else the lax one that counts, or else a lax one that does not. */
interface Claimed {
  strict: Claim[];
  lax?: Claim;
  ignored?: Claim;
}

const LAX_WORDS = { private: "public", untrusted: "trusted" };

function claimedOn(axis: Axis, claims: Claim[], { target }: Call): Claimed {
  const believed = target.server?.believed ?? false;
  const strict = claims.filter((claim) => claim[axis]);
  const lax = claims.filter((claim) => claim[axis] === false);
  const counting = believed ? lax.find(({ onBlock }) => !onBlock) : undefined;
  if (strict.length > 0) return { strict };
  if (counting) return { strict, lax: counting };

  const declared = target.definitions.map((tool) => declaredReturn(tool, axis));
  const declaredLax = declared.every((claim) => claim[axis] === false) ? declared[0] : undefined;
  const declaredStrict = declared.filter((claim) => claim[axis]);
  return believed && declaredLax
    ? { strict, lax: declaredLax }
    : { strict: declaredStrict, ignored: lax[0] ?? declaredLax };
}

function says(claim: Claim, word: string): Because {
  const text = claim.flaw
    ? `${claim.speaker} counts as ${word}, because ${claim.flaw}.`
    : `${claim.speaker} says ${word}.`;
  return because("server", text, claim.node);
}

function ignoredClaim({ ignored }: Claimed, axis: Axis, { target }: Call): Because[] {
  if (!ignored) return [];
  const why = target.server?.believed
    ? "one block cannot vouch for a whole result"
    : `the policy does not believe ${target.serverName}`;
  return [because("server", `${ignored.speaker} says ${LAX_WORDS[axis]}, but ${why}.`, ignored.node)];
}

function integrityOf(call: Call, claims: Claim[], resource: string | undefined): [Integrity, Because[]] {
  const claimed = claimedOn("untrusted", claims, call);
  const distrusted = call.policy.sourceMatch("untrusted_sources", call.target.ref, resource);
  const trusted = call.policy.sourceMatch("trusted_sources", call.target.ref, resource);
  if (claimed.strict[0]) return ["untrusted", [says(claimed.strict[0], "untrusted")]];
  if (distrusted)
    return ["untrusted", [because("policy", `untrusted_sources lists ${distrusted.text}.`, distrusted.node)]];
  if (claimed.lax) return ["trusted", [says(claimed.lax, "trusted")]];
  if (trusted) return ["trusted", [because("policy", `trusted_sources lists ${trusted.text}.`, trusted.node)]];
  return [
    "untrusted",
    [
      ...ignoredClaim(claimed, "untrusted", call),
      because("default", "Nothing vouches for the result, so it is untrusted."),
    ],
  ];
}

/** Why a `private_when` holds, if it does. */
function exceptionHolds(exception: Node, call: Call, payload: () => Payload): string | undefined {
  const when = exception.get("when");
  const has = exception.get("has").object;
  if (!whenHolds(when, call.args)) return undefined;
  if (!has) return `the arguments match ${quote(when.value)}`;
  if (findInPayload(payload(), (object) => hasMembers(object, has))) return `the result has ${quote(has)}`;
  return payload().opaque ? `the result cannot be searched for ${quote(has)}` : undefined;
}

/** Whether `returns` makes the origin a source, and why or why not. */
function byReturns(returns: Node, resource: string | undefined, { readers }: Call): [boolean, Because] {
  const at = returns.get("confidentiality");
  const explain = (text: string): Because => becauseOfEntry(returns, text, at);
  if (at.value !== "container")
    return [at.value !== "public", explain(`The policy says that results are ${at.string}.`)];
  if (resource === undefined)
    return [true, explain(`The arguments do not fill ${returns.get("resource").string}, so the result is private.`)];
  const found = readers.lookUp(resource).readers;
  const visibility =
    found === "public"
      ? "is public"
      : found === "unreachable"
        ? "cannot be looked up, so it counts as private"
        : "is private";
  return [found !== "public", explain(`The result is as visible as ${resource}, which ${visibility}.`)];
}

function byDefault(claimed: Claimed, call: Call): [boolean, Because[]] {
  if (claimed.lax) return [false, [says(claimed.lax, "public")]];
  if (claimed.strict.length > 0) return [true, []];
  return [
    true,
    [
      ...ignoredClaim(claimed, "private", call),
      because(
        "default",
        "The policy has no returns for this tool and nothing vouches for the result, so it is private.",
      ),
    ],
  ];
}

function sourcesOf(
  call: Call,
  claims: Claim[],
  returns: Node | undefined,
  resource: string | undefined,
): [string[], Because[]] {
  const anonymous = anonymousSource(call.number);
  const believed = call.target.server?.believed ?? false;
  const claimed = claimedOn("private", claims, call);
  const named = claimed.strict.map(({ ref }) => (believed ? (ref ?? anonymous) : anonymous));
  const origin = resource !== undefined ? [resource] : named.length > 0 ? named : [anonymous];

  const [addsOrigin, first] = returns ? byReturns(returns, resource, call) : byDefault(claimed, call);
  const sources = addsOrigin ? [...origin] : [];
  const why = [first].flat();

  const payload = once(() => payloadOf(call.result));
  for (const exception of returns?.get("private_when").items() ?? []) {
    const holds = exceptionHolds(exception, call, payload);
    if (!holds) continue;
    const source = fill(exception.get("resource").string, call.args) ?? anonymous;
    sources.push(source);
    why.push(because("policy", `An exception adds the source ${source}, because ${holds}.`, exception));
  }

  for (const claim of claimed.strict) {
    why.push(says(claim, "private"));
    const entry = believed && claim.ref !== undefined ? call.readers.lookUp(claim.ref) : undefined;
    if (!entry?.at) continue;
    sources.push(entry.resource);
    why.push(
      because("session", `Its evidence, ${entry.resource}, has readers of its own, so it is a source.`, entry.at),
    );
  }

  return [unique(claimed.strict.length > 0 && sources.length === 0 ? origin : sources), why];
}

export function labelResult(call: Call): ResultLabel {
  const claims = claimsOf(call.result, call.files);
  const returns = call.policy.fieldFor("returns", call.target.ref, call.args);
  const resource = fill(returns?.get("resource").string, call.args);
  const [integrity, whyIntegrity] = integrityOf(call, claims, resource);
  const [sources, whySources] = sourcesOf(call, claims, returns, resource);
  return {
    label: { integrity, sources },
    integrity: whyIntegrity,
    confidentiality: whySources,
    claimedUntrusted: claims.some(({ untrusted }) => untrusted),
  };
}

/** A result is untrusted if the caller's manifest, its own label or a flow policy says so. Flow rules skip delegations. */
export function underManifest(
  result: ResultLabel,
  { policy, delegate }: Call,
  [integrity, why]: [Integrity, Because],
): ResultLabel {
  const counts = result.claimedUntrusted || (policy.node.exists && delegate === undefined);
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
