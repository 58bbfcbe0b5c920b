import { memoize, once } from "../base/collections";
import { asForbidden, decisiveOf, verdictOfAction, withActions } from "./action-verdicts";
import type { Situation } from "./actions";
import { questionOf } from "./answers";
import { DEFAULT_FOLDERS, type ReadArgument } from "./arguments";
import { bind, type Binding, united } from "./binding";
import { type Call, calleeOf, fieldsFor, isUnderFlowRules, type ResolvedCall } from "./call";
import { evaluate } from "./condition";
import { absorb, type Context, newContext, type Rise } from "./context";
import { answersTo, type Decided, flowVerdict, outcomeOf, withRulings } from "./decide";
import { type Deed, deedsInArguments, deedsOf } from "./deeds";
import type { Disk, Protected } from "./disk";
import { type Effect, effectOf } from "./effect";
import type { Enforcer, Privilege } from "./enforcer";
import { argumentsOf } from "./entries";
import { afterResult, afterStart, type Footprint, type Held, withLabels } from "./in-flight";
import { type Judge, joinResults, judgeDeeds, type Lowered, withSpellings } from "./lowering";
import { type Memory, NO_MEMORY } from "./memory";
import type { CompiledPolicy } from "./policy";
import { Readers } from "./readers";
import { labelResult, type ResultLabel, withIntegrity } from "./result-label";
import { fill } from "./template";
import { HOST_PREFIX } from "./tool-ref";
import { type Passages, textsOf } from "./vouching";

/** All that the monitor remembers of a conversation. It is plain data, so another process can go on from its JSON. */
export interface State extends Passages {
  /** The first context belongs to the agent that the user talks to, and the others to its delegations. */
  contexts: [Context, ...Context[]];
  /** The calls in flight. */
  held?: Held[];
  memory?: Memory;
}

export function newState(rootAgent?: string): State {
  return { contexts: [newContext(rootAgent)], prompts: [], earlyResults: [] };
}

/** What changed because a call ran. */
export interface Observed {
  result: ResultLabel;
  /** How the result raised the caller's context, and those of the agents that delegated to it. */
  rises: Rise[];
  /** The context that a delegation began. */
  began?: Context;
}

const needsEarlyResults = memoize(({ entries }: CompiledPolicy) =>
  entries.some(({ privileged }) => privileged?.unless_vouched.some(({ by }) => by?.value === "trusted")),
);

/**
 * The arguments to show with a decision: those that deciding has read, those with a kind, and those that labelling will
 * read.
 */
function argumentsSeen(call: ResolvedCall): ReadArgument[] {
  const args = call.arguments;
  for (const pointer of args.kinds.keys()) args.read(pointer);
  for (const returns of fieldsFor(call, "returns")) {
    const exceptions = returns?.private_when.filter(({ when }) => evaluate(when, args) !== "fails") ?? [];
    for (const holder of [returns, ...exceptions]) fill(holder?.resource?.value, args);
  }
  return args.seen;
}

/** Decides one call, or one action, by the flow rules and the user's earlier answers. */
function decideOne(call: ResolvedCall, context: Context, effect: Effect, { memory = NO_MEMORY }: State): Decided {
  const { step, callee, exempt } = call;
  const question = once(() => questionOf(call, context, effect));
  const verdict = flowVerdict(call, context.label, effect, { answers: memory.answers, question });
  const asked = verdict.decision === "ask" ? question() : undefined;
  const returned =
    asked && effect.audience.kind !== "none" ? call.readers.lookUpAll(labelResult(call).label.sources) : [];
  const answers = asked && answersTo(asked, verdict, returned);
  return {
    step,
    callee,
    exempt,
    context,
    before: context.label,
    arguments: call.arguments.seen,
    effect,
    verdict,
    answers,
    instead: effect.instead,
  };
}

const isOnFiles = (deed: Deed): boolean =>
  deed.kind === "read" || deed.kind === "write" || (deed.kind === "as given" && deed.action === "write");

/** Decides calls under a policy, and follows what their results bring into the context. */
export class Monitor<C extends Call = Call> {
  /** Who can read each resource now. The client replaces it when that changes. */
  readers: Readers;
  /** Where an argument of kind `path` starts from. */
  folders = DEFAULT_FOLDERS;
  disk?: Disk;
  /** What no call may touch, whatever the policy says. */
  protects: () => readonly Protected[] = () => [];
  /** A line is parsed once, however often its call is looked at. */
  private readonly deeds = new WeakMap<Call, Deed[] | undefined>();

  constructor(
    readonly policy: CompiledPolicy,
    readonly state: State = newState(),
    private readonly enforcers: readonly Enforcer<C>[] = [],
  ) {
    this.readers = Readers.of(policy);
  }

  /** Takes note of what the user typed, which can vouch for the arguments of later calls. */
  prompt(step: number, text: string): void {
    this.state.prompts.push({ step, text });
  }

  /** Decides a call on the context as it is. The state does not change. */
  decide(given: C): Decided {
    const call = this.resolve(given);
    const context = this.withHeld(this.contextOf(call), call.step);
    const decided = this.decideByActions(given, call, context) ?? this.decideWhole(given, call, context);
    const rulings = this.enforcers.flatMap((enforcer) => enforcer.rule(call, this.pathTo(context)) ?? []);
    return { ...decided, verdict: withRulings(decided.verdict, rulings), args: call.args };
  }

  /** The label that a call's result has, or would have. The state does not change. */
  labelOf(given: C): ResultLabel {
    const call = this.resolve(given);
    const context = this.contextOf(call);
    const deeds = this.policy.byActions && this.deedsOf(given);
    const lowered = deeds && this.lower(call, deeds, context, { decides: false });
    return this.enforcers.reduce(
      (result, enforcer) => {
        const integrity = enforcer.integrityOf?.(call, context);
        return integrity ? withIntegrity(result, call, integrity) : result;
      },
      lowered ? joinResults(lowered.results, lowered.marks) : this.labelWhole(call),
    );
  }

  /**
   * Takes note that a call is about to run. Until `observe`, the context counts as holding whatever it could return.
   */
  hold(call: Omit<Held, "label">, footprint: Footprint): void {
    const { contexts, held = [], memory } = this.state;
    const { context, ...rest } = afterStart({ context: contexts[0], held, memory }, call, footprint);
    contexts[0] = context;
    Object.assign(this.state, rest);
  }

  /** Takes note that a call ran. Its result's label joins the caller's context and those above it. */
  observe(call: C, answers?: string[]): Observed {
    const { name, delegate } = calleeOf(call.ref, this.policy);
    const context = this.contextOf(call);
    const result = this.labelOf(call);
    // The delegate starts with what its delegator has seen, which does not yet include the delegate's own answer.
    const began = delegate === undefined ? undefined : this.begin(delegate, context);
    const bringsNothing = call.exempt === "retry" && call.result === undefined;
    const arrival = { step: call.step, name, agent: context.agent };
    const rises = bringsNothing
      ? []
      : this.pathTo(context).flatMap((each) => absorb(each, result.label, arrival) ?? []);
    const { held, memory } = afterResult(
      { context, held: this.state.held ?? [], memory: this.state.memory },
      { ...arrival, answers },
      result,
    );
    if (this.state.held) this.state.held = held;
    if (memory !== NO_MEMORY) this.state.memory = memory;
    // Every result joins the first context, so if that is still trusted, nothing untrusted has come in anywhere.
    if (
      context.label.integrity === "trusted" &&
      this.withHeld(this.state.contexts[0], call.step).label.integrity === "trusted" &&
      needsEarlyResults(this.policy)
    )
      for (const text of textsOf(call.result)) this.state.earlyResults.push({ step: call.step, text });
    return { result, rises, began };
  }

  /** What a transaction token would commit a call to. Only a privileged call has a binding. */
  bindingOf(given: C, { context, effect }: Decided): Binding | undefined {
    const call = this.resolve(given);
    const stated = this.privilegeOf(call, context);
    if (!effect.privileged && !stated?.privileged) return undefined;
    return bind(call.ref, call.args ?? {}, stated?.bindingParams ?? united(fieldsFor(call, "binding_params")));
  }

  private resolve<Given extends Call>(call: Given): Given & ResolvedCall {
    const { policy, readers, folders } = this;
    const args = policy.dialect.knowsHost && !call.isAction ? withSpellings(call, this) : call.args;
    return {
      ...call,
      args,
      callee: calleeOf(call.ref, policy),
      arguments: argumentsOf(policy, call.ref, args, folders),
      policy,
      readers,
    };
  }

  private deedsOf(given: C): Deed[] | undefined {
    if (given.isAction || given.exempt || !this.policy.dialect.knowsHost) return undefined;
    if (!this.deeds.has(given)) this.deeds.set(given, deedsOf(given, this.policy, this));
    return this.deeds.get(given);
  }

  private lower(
    call: ResolvedCall,
    deeds: readonly Deed[],
    context: Context,
    { decides }: { decides: boolean },
  ): Lowered {
    const { policy, folders, disk, state } = this;
    const situation: Situation = { policy, folders, disk, kept: this.protects, passages: state };
    const resolved = ({ ref, args }: Pick<Call, "ref" | "args">): ResolvedCall =>
      this.resolve({
        step: call.step,
        ref,
        args,
        isAction: true,
        result: call.result,
        resultSource: call.resultSource,
      });
    const judge: Judge = {
      decide(action, before) {
        const each = resolved(action);
        return decideOne(each, before, effectOf(each, state), state);
      },
      labelOf: (action) => labelResult(resolved(action)),
    };
    return judgeDeeds(call, deeds, { context, memory: state.memory ?? NO_MEMORY }, { situation, judge, decides });
  }

  private decideByActions(given: C, call: ResolvedCall, context: Context): Decided | undefined {
    const deeds = this.policy.byActions && this.deedsOf(given);
    if (!deeds) return undefined;
    const { actions } = this.lower(call, deeds, context, { decides: true });
    const looking = once(() =>
      this.resolve({ step: call.step, ref: `${HOST_PREFIX}shell`, args: { understood: true }, isAction: true }),
    );
    const decisive =
      decisiveOf(actions)?.decided ?? decideOne(looking(), context, effectOf(looking(), this.state), this.state);
    const isRemembered =
      actions.some(({ decided }) => decided.verdict.isRemembered) && decisive.verdict.decision === "allow";
    const verdict = { ...decisive.verdict, ...outcomeOf([]), flow: [], rulings: [], isRemembered };
    const whole = { ...decisive, callee: call.callee, context, before: context.label, verdict, answers: undefined };
    return { ...withActions(whole, actions), actions: actions.map(verdictOfAction) };
  }

  /**
   * Decides a call without taking it apart. Its paths are still kept from forbidden files, and from the guard's own.
   */
  private decideWhole(given: C, call: C & ResolvedCall, context: Context): Decided {
    const whole = {
      ...decideOne(call, context, this.effectOf(call, context), this.state),
      arguments: argumentsSeen(call),
    };
    if (!isUnderFlowRules(call) || call.exempt || call.isAction || !this.policy.dialect.knowsHost) return whole;
    const own = this.deedsOf(given);
    const onFiles = (own ?? deedsInArguments(call, this)).filter(isOnFiles);
    if (onFiles.length === 0) return whole;
    const byPolicy = own !== undefined || this.policy.byActions !== undefined;
    const forbidden = this.lower(call, onFiles, context, { decides: true }).actions.flatMap((action) =>
      asForbidden(action, { byPolicy }),
    );
    return withActions(whole, forbidden);
  }

  /** Labels a call without taking it apart. A privileged tool that is given a path is taken to have edited a file. */
  private labelWhole(call: ResolvedCall): ResultLabel {
    const result = labelResult(call);
    const mayEdit =
      result.marks &&
      [...call.arguments.kinds].some(([pointer, kind]) => kind === "path" && call.arguments.read(pointer).present);
    const onlyReads = (): boolean =>
      !effectOf(call, this.state).privileged && fieldsFor(call, "ask").every((ask) => !ask || ask.value === "never");
    return mayEdit && !onlyReads() ? { ...result, marks: [{ is: "edit" }, ...(result.marks ?? [])] } : result;
  }

  /** The context with the labels of the other calls in flight, whose results the model may have seen already. */
  private withHeld(context: Context, step: number): Context {
    return withLabels(context, this.state.held?.filter((call) => call.step !== step) ?? []);
  }

  /**
   * The context of an agent's latest delegation. An agent that nobody delegated to gets a fresh one, which is not kept.
   */
  private contextOf({ agent }: Call): Context {
    const { contexts } = this.state;
    if (agent === undefined || agent === contexts[0].agent) return contexts[0];
    return contexts.findLast((context) => context.agent === agent) ?? newContext(agent);
  }

  private pathTo(context: Context): Context[] {
    const delegator = this.state.contexts[context.delegator ?? -1];
    return delegator ? [...this.pathTo(delegator), context] : [context];
  }

  private begin(agent: string, from: Context): Context {
    const { contexts } = this.state;
    // A recording can show a delegation by an agent that nobody delegated to. Its context is kept now, for `pathTo` to
    // find.
    if (!contexts.includes(from)) contexts.push(from);
    const context = { ...from, agent, delegator: contexts.indexOf(from), arrivals: [...from.arrivals] };
    contexts.push(context);
    return context;
  }

  private privilegeOf(call: C & ResolvedCall, context: Context): Privilege | undefined {
    return this.enforcers.map((enforcer) => enforcer.privilegeOf?.(call, context)).find(Boolean);
  }

  /**
   * Where the flow rules do not apply, as in a delegation, a call is privileged only if another policy format says so.
   */
  private effectOf(call: C & ResolvedCall, context: Context): Effect {
    const effect = effectOf(call, this.state);
    const stated = isUnderFlowRules(call) ? undefined : this.privilegeOf(call, context);
    return stated ? { ...effect, privileged: stated.privileged, onlyAsks: false, whyPrivileged: stated.why } : effect;
  }
}
