import { unique, uniqueBy } from "../base/collections";
import { matchesGlob } from "../base/glob";
import type { Json } from "../base/json";
import type { Place, Written } from "../base/place";
import type { Question } from "./answers";
import type { ReadArgument } from "./arguments";
import type { Audience } from "./audience";
import { type Call, type Callee, isUnderFlowRules, type ResolvedCall } from "./call";
import type { Context } from "./context";
import type { Effect } from "./effect";
import type { Ruling } from "./enforcer";
import type { Label } from "./label";
import type { CompiledPolicy } from "./policy";
import { admits, listedReaders, type Lookup } from "./readers";

export const DECISIONS = ["allow", "ask", "deny"] as const;
export type Decision = (typeof DECISIONS)[number];
export const FLOW_REASONS = [
  "FORBIDDEN",
  "TAINTED_INTO_PRIVILEGED",
  "TAINTED_NEEDS_APPROVAL",
  "CONFIDENTIALITY_LEAK",
  "READERS_UNRESOLVED",
  "REVIEW_REQUIRED",
  "NEEDS_APPROVAL",
] as const;
export type FlowReason = (typeof FLOW_REASONS)[number];
/** The reasons that only ever ask. */
export const ASKING_REASONS: readonly string[] = ["TAINTED_NEEDS_APPROVAL", "REVIEW_REQUIRED", "NEEDS_APPROVAL"];
/**
 * The reasons that a yes can cover. REVIEW_REQUIRED asks every time, and a leak is remembered by its sources instead.
 */
const REMEMBERED_REASONS: readonly string[] = ["TAINTED_NEEDS_APPROVAL", "NEEDS_APPROVAL"];

export interface Failure {
  /** A `FlowReason`, or the code of a ruling. */
  reason: string;
  decision: Decision;
  /** The line that makes the check fail, or sets its decision. */
  at?: Place;
  /** The other system's ruling behind this failure. Absent if the flow rules cause it. */
  ruling?: Ruling;
  /** The action that fails, if the call is judged by its actions. */
  of?: DecidedAction;
}

export interface Verdict {
  decision: Decision;
  /** One for each reason. */
  failures: Failure[];
  /** What Assay policies, agent manifests, the transaction token and the guard itself say of the call. */
  rulings: Ruling[];
  /** What the flow rules say. Absent where they do not apply. */
  flow?: Failure[];
  recoverable: boolean;
  /**
   * The readers of each source that the context holds or the call carries. Empty if the arguments reach nobody else.
   */
  lookups: Lookup[];
  /** The `lookups` that were checked against the audience: those neither declassified nor covered by an earlier yes. */
  checked: Lookup[];
  /** The line that let a trusted context skip checks that it would have faced. */
  declassifiedBy?: Place;
  /** The user's earlier yes has taken the place of a question. */
  isRemembered?: boolean;
}

/** A call with its verdict, and what the verdict rests on. */
export interface Decided {
  step: number;
  callee: Callee;
  exempt?: Call["exempt"];
  /** The caller's context. Later calls raise it further, so `before` keeps its label at this call. */
  context: Context;
  before: Label;
  /** The arguments that the policy looked at. */
  arguments: ReadArgument[];
  effect: Effect;
  verdict: Verdict;
  /** Present if the call is judged by its actions. The members above then describe the strictest action. */
  actions?: ActionVerdict[];
  /** What the call does that stops it, in one line such as "sends .env to evil.example". */
  risk?: string;
  /** A safer way than a call that is stopped, if one is known. */
  instead?: string;
  /** The digests that are stored if the user says yes to this call. */
  answers?: string[];
  /** The call's arguments, with each spelling of a path that leads through a link. */
  args?: Json;
}

/** One action with its own verdict, as plain data that names no reader. */
export interface ActionVerdict {
  action: string;
  does: string;
  decision: Decision;
  reasons: string[];
  /** Why it is stopped, or why a question was spared. */
  explanation?: string;
  /** The line that stops it. */
  at?: Place;
}

export interface DecidedAction {
  action: {
    ref: string;
    args: Json;
    /** Completes "This call …". */
    does: string;
    instead?: string;
    through?: string;
  };
  decided: Decided;
}

/** The members of an audience whom a resolved source does not list. */
export function outsidersOf(lookup: Lookup, members: readonly string[]): string[] {
  return members.filter((member) => admits(lookup, member) === false);
}

function taintFailure({ policy, ref }: ResolvedCall, context: Label, effect: Effect): Failure | undefined {
  if (context.integrity === "trusted") return undefined;
  const blocked = policy.block_tainted_into.find(({ value }) => matchesGlob(value, ref));
  const { at } = effect.whyPrivileged;
  if (effect.privileged && !effect.onlyAsks) return { reason: "TAINTED_INTO_PRIVILEGED", decision: "deny", at };
  if (blocked) return { reason: "TAINTED_INTO_PRIVILEGED", decision: "deny", at: blocked.at };
  return effect.privileged ? { reason: "TAINTED_NEEDS_APPROVAL", decision: "ask", at } : undefined;
}

function flowFailures({ policy }: ResolvedCall, { audiences }: Effect, checked: Lookup[]): Failure[] {
  const failure = (reason: FlowReason, setting: Written<Decision>, audience: Audience | undefined): Failure[] =>
    audience ? [{ reason, decision: setting.value, at: setting.value === "ask" ? setting.at : audience.why.at }] : [];
  // Thousands of sources can share the list of one entry, which need be checked only once.
  const distinct = [...new Map(checked.map((lookup) => [lookup.readers, lookup])).values()];
  const leaking = audiences.find(
    ({ kind, members }) => kind === "public" || distinct.some((lookup) => outsidersOf(lookup, members).length > 0),
  );
  const allResolve = distinct.every(listedReaders);
  const unresolved = audiences.find(({ kind }) => kind === "unknown" || (kind === "known" && !allResolve));
  return [
    ...failure("CONFIDENTIALITY_LEAK", policy.on_leak, leaking),
    ...failure("READERS_UNRESOLVED", policy.on_unresolved, unresolved),
  ];
}

/** The sources that a trusted context may not declassify. */
function stillChecked({ declassify, dialect }: CompiledPolicy, context: Label, lookups: Lookup[]): Lookup[] {
  if (declassify.value === "never" || context.integrity === "untrusted") return lookups;
  return dialect.declassifiesAll ? [] : lookups.filter((lookup) => !listedReaders(lookup)?.length);
}

export function byReason(one: Failure, other: Failure): number {
  const rankOf = ({ reason }: Failure): number => FLOW_REASONS.findIndex((known) => known === reason);
  return rankOf(one) - rankOf(other);
}

export function outcomeOf(failures: Failure[]): Pick<Verdict, "decision" | "failures" | "recoverable"> {
  const decision =
    DECISIONS.findLast((candidate) => failures.some((failure) => failure.decision === candidate)) ?? "allow";
  const lacksOnlyConsent = failures.length === 1 && failures[0]?.ruling?.recoverable === true;
  return { decision, failures, recoverable: decision === "ask" || lacksOnlyConsent };
}

/**
 * Adds other systems' rulings to a verdict. Their denials are listed before the flow rules' failures, unless `isFinal`.
 */
export function withRulings(verdict: Verdict, more: Ruling[]): Verdict {
  if (more.length === 0) return verdict;
  const rulings = [...verdict.rulings, ...more];
  const denials = rulings.flatMap((ruling): Failure[] =>
    ruling.denial ? [{ reason: ruling.denial, decision: "deny", at: ruling.at, ruling }] : [],
  );
  const isFinal = ({ ruling }: Failure): boolean => ruling?.isFinal === true;
  const failures = [
    ...denials.filter((denial) => !isFinal(denial)),
    ...(verdict.flow ?? []),
    ...denials.filter(isFinal),
  ];
  return { ...verdict, ...outcomeOf(uniqueBy(failures, ({ reason }) => reason)), rulings };
}

/** The digests of the user's earlier answers, and the question whose digests are looked for among them. */
export interface Recollection {
  answers: readonly string[];
  question: () => Question | undefined;
}

/** Decides a call on the context before it. Every check runs, and the strictest failure wins. */
export function flowVerdict(
  call: ResolvedCall,
  context: Label,
  effect: Effect,
  { answers, question }: Recollection,
): Verdict {
  if (!isUnderFlowRules(call) || call.exempt) return { ...outcomeOf([]), rulings: [], lookups: [], checked: [] };
  const { forbidden, carried, review, audience, asks } = effect;
  const sources =
    carried.length === 0 ? context.sources : unique([...context.sources, ...carried.map(({ source }) => source)]);
  const lookups = audience.kind === "none" ? [] : call.readers.lookUpAll(sources);
  const checked = stillChecked(call.policy, context, lookups);
  const failuresOver = (held: Lookup[]): Failure[] =>
    [
      forbidden && ({ reason: "FORBIDDEN", decision: "deny", at: forbidden.at } satisfies Failure),
      taintFailure(call, context, effect),
      ...(held.length > 0 ? flowFailures(call, effect, held) : []),
      review && ({ reason: "REVIEW_REQUIRED", decision: "ask", at: review } satisfies Failure),
      asks && ({ reason: "NEEDS_APPROVAL", decision: "ask", at: asks.at } satisfies Failure),
    ].filter((failure) => failure !== undefined);
  const failures = failuresOver(checked);
  const declassifiedBy = checked.length < lookups.length ? call.policy.declassify.at : undefined;
  const verdict = { ...outcomeOf(failures), flow: failures, rulings: [], lookups, checked, declassifiedBy };

  // An earlier yes can spare a question, but it never lifts a denial.
  const asked = verdict.decision === "ask" && answers.length > 0 ? question() : undefined;
  if (!asked) return verdict;
  const uncovered = checked.filter((lookup) => !answers.includes(asked.ofSource(lookup)));
  const left = failuresOver(uncovered).filter(
    ({ reason }) => !REMEMBERED_REASONS.includes(reason) || !answers.includes(asked.ofReason(reason)),
  );
  return { ...verdict, ...outcomeOf(left), flow: left, checked: uncovered, isRemembered: left.length === 0 };
}

/** What a yes covers: the reasons that were given, the sources that were held, and those of the call's own result. */
export function answersTo(question: Question, { failures, checked }: Verdict, returned: readonly Lookup[]): string[] {
  const reasons = failures.map(({ reason }) => reason).filter((reason) => REMEMBERED_REASONS.includes(reason));
  const distinct = new Map(
    [...checked, ...returned].map((lookup) => [listedReaders(lookup)?.length ? lookup.readers : lookup, lookup]),
  );
  return unique([
    ...reasons.map((reason) => question.ofReason(reason)),
    ...Array.from(distinct.values(), (lookup) => question.ofSource(lookup)),
  ]);
}
