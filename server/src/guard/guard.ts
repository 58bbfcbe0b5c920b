import { homedir } from "node:os";
import { once } from "../engine/base/collections";
import { canonicalText } from "../engine/base/hash";
import { bind } from "../engine/monitor/binding";
import type { Context } from "../engine/monitor/context";
import { withRulings } from "../engine/monitor/decide";
import type { Lookups } from "../engine/monitor/lookups";
import { Monitor, newState, type State } from "../engine/monitor/monitor";
import { refusal } from "../engine/monitor/protection";
import type { Passage, Passages } from "../engine/monitor/vouching";
import { approvalFor, offerFor } from "./approvals";
import { callOf, type GuardedCall } from "./calls";
import type { GuardPolicy } from "./compile";
import {
  type CallEntry,
  type CallKey,
  type Circumstances,
  type Conversation,
  type Entry,
  isUntrusted,
} from "./conversation";
import type { HookEvent, ToolUse } from "./event";
import type { Journal } from "./journal";
import { judgementOf } from "./judgement";
import { markLostResult, takeLostResult } from "./lost-result";
import { KeptMasks, masked } from "./masking";
import type { GuardOptions } from "./options";
import { cachedPolicy, keepPolicy, keptPolicy } from "./policies";
import { attach, hookPrograms } from "./protection";
import { realPath } from "./real-paths";
import { hashOf } from "./state-folder";
import { keepPassages, passagesIn } from "./vouching";

/**
 * The slow things that an event may need. They are fetched outside the journal's lock, so that other hooks need not
 * wait.
 */
export interface Supplies {
  policy?: GuardPolicy;
  lookups: Lookups;
}

/** Thrown before anything about a call is written. The event is handled again once the supplies are there. */
export class Wanted extends Error {
  constructor(readonly what: "policy" | "readers") {
    super("the guard lacks something");
  }
}

function keyOf({ name, input, id, exact, sentAt }: ToolUse): CallKey {
  const content = hashOf(JSON.stringify([name, exact, canonicalText(input) ?? input, ...(sentAt ? [sentAt] : [])]));
  return { identity: id === undefined ? content : hashOf(JSON.stringify([name, id])), content };
}

/** Handles one event, on the journal of its conversation. */
export class Guard {
  private conversation: Conversation;

  constructor(
    private readonly event: HookEvent,
    private readonly journal: Journal,
    private readonly options: GuardOptions,
    private readonly supplies: Supplies,
  ) {
    if (journal.isTorn) journal.dropTornLine(() => markLostResult(event.conversation));
    const root = realPath(options.root);
    const home = realPath(homedir());
    const began = { type: "began", id: event.conversation, host: event.host.name, root, home } as const;
    const isFresh = event.moment === "start" && event.isFresh;
    this.conversation = journal.conversation ?? journal.append({ ...began, isFresh, ...this.circumstances() });
    takeLostResult(event.conversation, () => this.write({ type: "gap", gap: "lost result" }));
  }

  /** Returns the entry of a call that is about to run. */
  handle(): CallEntry | undefined {
    const { event } = this;
    if (event.moment === "before") return this.before(event.use);
    if (event.moment === "after") this.after(event);
    if (event.moment === "start" && event.firstPrompt !== undefined) this.prompt(event.firstPrompt);
    if (event.moment === "prompt" && !event.isFromSubagent) this.prompt(event.text);
    return undefined;
  }

  private readonly policy = once((): GuardPolicy => {
    if (this.conversation.keepsPolicy) return keptPolicy(this.journal.folder);
    const policy = this.supplies.policy ?? cachedPolicy(this.options.policy);
    if (!policy) throw new Wanted("policy");
    return policy;
  });

  private readonly masks = once(() => KeptMasks.in(this.journal.folder));

  private circumstances(): Circumstances {
    const { observe = false, record = false } = this.options;
    return { time: Date.now(), observes: observe, records: record };
  }

  private write(entry: Entry): void {
    const hidden = masked(entry, this.masks());
    this.masks().save();
    this.conversation = this.journal.append({ ...hidden, ...this.circumstances() });
  }

  private keep(kind: keyof Passages, passages: Passage[]): void {
    const masks = this.masks();
    masks.learn(passages);
    masks.save();
    keepPassages(this.journal.folder, kind, masks.hideIn(passages));
  }

  /**
   * Untrusted text could talk the agent into loosening the policy, so an untrusted conversation goes on under a copy.
   */
  private keepPolicyIf(isUntrusted: boolean): void {
    if (isUntrusted && !this.conversation.keepsPolicy) keepPolicy(this.journal.folder, this.policy());
  }

  private prompt(text: string): void {
    const { delegations, subagentPrompts, lastPrompt } = this.conversation;
    const hash = hashOf(text);
    if (subagentPrompts.includes(hash) || (this.event.host.repeatsEvents && hash === lastPrompt)) return;
    if (delegations.length > 0) return this.write({ type: "subagent prompt", hash });
    this.write({ type: "prompt", text, hash });
    this.keep("prompts", [{ step: this.conversation.steps, text }]);
  }

  private before(use: ToolUse): CallEntry | undefined {
    const { host } = this.event;
    const key = keyOf(use);
    const call = callOf(use, host, this.policy().servers, this.conversation);
    if (call === "subagent" && host.hasUnmarkedSubagents)
      this.write({ type: "delegation", identity: key.identity, isOpen: true });
    if (typeof call === "string") return undefined;

    // Two installations can each get the same event. The second decides afresh, but leaves the first one's label out of
    // the context.
    const latest = this.earlierArrival(use, key);
    const twin = latest?.content === key.content && latest.response === undefined ? latest : undefined;
    const entry = this.withOutcome(this.judge(call, key, twin?.step), use);
    const isRepeat = twin?.decision === entry.judgement.verdict.decision && twin.runs === entry.runs;
    const hostName = entry.judgement.isUnlisted ? { name: use.name, exact: use.exact } : undefined;
    if (!isRepeat) this.writeCall({ ...entry, hostName });
    return entry;
  }

  private after({ use, result, mayBeDeclined }: Extract<HookEvent, { moment: "after" }>): void {
    const { host } = this.event;
    const key = keyOf(use);
    const call = callOf(use, host, this.policy().servers, this.conversation);
    if (this.conversation.delegations.includes(key.identity))
      this.write({ type: "delegation", identity: key.identity, isOpen: false });
    if (typeof call === "string") return;

    const held = this.conversation.held.findLast(({ identity }) => identity === key.identity);
    const response = hashOf(key.content + JSON.stringify(result));
    if (!held && this.earlierArrival(use, key)?.response === response) return;
    const unannounced = held ? undefined : this.judge(call, key);
    const step = held?.step ?? this.conversation.steps + 1;
    const state = this.stateWithout(step, newState());
    const observed = this.monitorOn(state).observe({ step, ...call, result });
    this.needReaders();

    if (unannounced) this.writeCall({ ...unannounced, runs: true, remark: "unannounced", answers: undefined });
    // The reasons for a result's label can quote the call's arguments, so any credential in those must be known to be
    // masked.
    this.masks().learn(call.args);
    this.keepPolicyIf(observed.result.label.integrity === "untrusted" || isUntrusted(this.conversation));
    this.write({
      type: "result",
      step,
      response,
      result: observed.result,
      recorded: this.options.record ? result : undefined,
      provesYes: held?.answers && !mayBeDeclined,
      mayBeDeclined: mayBeDeclined || undefined,
    });
    this.keep("earlyResults", state.earlyResults);
  }

  private earlierArrival({ id }: ToolUse, key: CallKey): Conversation["recent"][number] | undefined {
    if (!this.event.host.repeatsEvents || id === undefined) return undefined;
    return this.conversation.recent.findLast(({ identity }) => identity === key.identity);
  }

  private writeCall(entry: CallEntry): void {
    const brings = entry.runs && entry.result.label.integrity === "untrusted";
    this.keepPolicyIf(brings || isUntrusted(this.conversation));
    this.write(entry);
  }

  /** A monitor's state for this conversation, as if one step were not in flight. */
  private stateWithout(step: number | undefined, passages: Passages): State {
    const { context, held, memory } = this.conversation;
    const contexts: [Context] = [{ ...context, arrivals: [...context.arrivals] }];
    // `passages` reads its files only when a member is first used. Spreading it into a new object would read them all.
    return Object.assign(passages, { contexts, held: held.filter((call) => call.step !== step), memory });
  }

  private monitorOn(state: State): Monitor {
    const { compiled, files } = this.policy();
    const { lookup } = this.options;
    const monitor = new Monitor(compiled, state);
    attach(monitor, this.conversation, { policyFiles: files, lookup, programs: hookPrograms(this.conversation.root) });
    if (lookup !== undefined) monitor.readers = this.supplies.lookups.behind(monitor.readers);
    return monitor;
  }

  private needReaders(): void {
    if (this.supplies.lookups.isLacking) throw new Wanted("readers");
  }

  private judge(call: GuardedCall, key: CallKey, twinStep?: number): CallEntry {
    // Stored prompts hold stand-ins for credentials. Those in this call are put back, so that a prompt can vouch for
    // them.
    this.masks().learn(call.args);
    const passages = passagesIn(this.journal.folder, (text) => this.masks().restore(text));
    const monitor = this.monitorOn(this.stateWithout(twinStep, passages));
    const numbered = { step: this.conversation.steps + 1, ...call };
    const decided = monitor.decide(numbered);
    const result = monitor.labelOf(numbered);
    this.needReaders();
    const verdict = withRulings(decided.verdict, call.ambiguity === undefined ? [] : [refusal(call.ambiguity)]);
    const { path, snapshot, textHash, compiled } = this.policy();
    return {
      type: "call",
      key,
      ref: call.ref,
      args: decided.args ?? call.args,
      judgement: judgementOf({ ...decided, verdict }, this.conversation.gaps, compiled),
      result,
      runs: verdict.decision === "allow",
      policy: { path, snapshot, textHash },
      answers: decided.answers,
      hasLookups: (this.options.lookup !== undefined && decided.verdict.lookups.length > 0) || undefined,
    };
  }

  /** Settles whether a call that is not simply allowed may run. */
  private withOutcome(entry: CallEntry, { name, input }: ToolUse): CallEntry {
    const { verdict, actions } = entry.judgement;
    const { decision, failures } = verdict;
    if (decision === "allow") return entry;
    if (this.options.observe) return { ...entry, runs: true, remark: "observed", answers: undefined };
    if (decision === "deny") return entry;
    if (this.event.host.canAsk) return { ...entry, runs: true, remark: "left to the host" };
    // The code is bound to the resolved arguments too, since the same input names another file when run from another
    // folder.
    const { hash } = bind(entry.ref, { name, input, ...(entry.args !== input && { args: entry.args }) });
    if (hash === undefined) return entry;
    // The code is bound to what its question named, since the same line may do more by the time that the user types it.
    const reasons = [
      ...failures.map(({ reason }) => reason),
      ...(actions ?? []).flatMap(({ decision: own, does }) => (own === "allow" ? [] : hashOf(does))),
    ];
    const approval = approvalFor(this.conversation.offers, hash, reasons, Date.now());
    return approval
      ? { ...entry, runs: true, remark: "approved", usedCode: approval.code }
      : { ...entry, offer: offerFor(hash, reasons, Date.now()) };
  }
}
