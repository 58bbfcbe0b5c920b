import type { Json, JsonObject } from "../engine/base/json";
import { newContext } from "../engine/monitor/context";
import { afterResult, afterStart, type Progress, unseenFootprint, withLabels } from "../engine/monitor/in-flight";
import type { ResultLabel } from "../engine/monitor/result-label";
import { afterPrompt, type Offer } from "./approvals";
import type { GuardPolicy } from "./compile";
import type { ToolUse } from "./event";
import type { Gap, GapAtStep } from "./gaps";
import type { HostName } from "./hosts/host";
import type { Judgement } from "./judgement";
import type { Places } from "./real-paths";

/** What a journal holds, and what it adds up to. */

/** Two hashes that match a call's event to the event of its result. */
export interface CallKey {
  /** Hashes the host's name for the tool with its id for the call, or with the input if it gives no id. */
  identity: string;
  /** Hashes the host's name for the tool with all of the input. */
  content: string;
}

export interface CallEntry {
  type: "call";
  key: CallKey;
  ref: string;
  args: Json;
  judgement: Judgement;
  /** The label that the call counts as having until its result comes. */
  result: ResultLabel;
  /** Whether the host was left free to run it. */
  runs: boolean;
  policy: Pick<GuardPolicy, "path" | "snapshot" | "textHash">;
  /** Why the call ran although the decision was not "allow". */
  remark?: "observed" | "unannounced" | "left to the host" | "approved";
  offer?: Offer;
  usedCode?: string;
  /** What the user will have said yes to, if the call turns out to have run. */
  answers?: string[];
  /** What the host called a tool that the policy does not know, from which an alias can be offered. */
  hostName?: Pick<ToolUse, "name" | "exact">;
  /**
   * The decision may rest on readers that were looked up. Those are never stored, so it cannot be made again from the
   * log.
   */
  hasLookups?: boolean;
}

export interface ResultEntry {
  type: "result";
  step: number;
  response: string;
  result: ResultLabel;
  recorded?: JsonObject;
  provesYes?: boolean;
  /** The host reported a failure, as it also does for a call that the user refused. */
  mayBeDeclined?: boolean;
}

export type Entry =
  | ({ type: "began"; id: string; host: HostName; isFresh: boolean } & Places)
  | { type: "gap"; gap: Gap }
  | { type: "prompt"; text: string; hash: string }
  | CallEntry
  | ResultEntry
  | { type: "delegation"; identity: string; isOpen: boolean }
  | { type: "subagent prompt"; hash: string };

/** When an entry was written, and with which options the hook ran. */
export interface Circumstances {
  time: number;
  observes: boolean;
  records: boolean;
}

export type TimedEntry = Entry & Circumstances;

/** What a journal's entries add up to. Its `Circumstances` are those of the last entry. */
export interface Conversation extends Places, Circumstances, Progress {
  id: string;
  host: HostName;
  policy?: string;
  /** How many prompts, calls and gaps it has had. */
  steps: number;
  denials: number;
  /** The latest calls, by which an event that arrives twice is recognised. */
  recent: (CallKey & { step: number; decision: string; runs: boolean; response?: string })[];
  /** Whether it goes on under a copy of the policy, because its context is untrusted. */
  keepsPolicy: boolean;
  /** The hash of the prompt, if that was the last step. */
  lastPrompt?: string;
  gaps: GapAtStep[];
  offers: Offer[];
  /** The calls that started a subagent whose prompt has not come. */
  delegations: string[];
  subagentPrompts: string[];
}

/** The lists of a conversation are cut to this, so that a hook takes no longer as it goes on. */
const MOST_KEPT = 64;

const latest = <Item>(items: Item[]): Item[] => items.slice(-MOST_KEPT);

function afterCall(conversation: Conversation, entry: CallEntry & { time: number }): Partial<Conversation> {
  const { key, judgement, result, runs, offer, usedCode, answers, time } = entry;
  const { decision } = judgement.verdict;
  const step = conversation.steps + 1;
  const offers = conversation.offers.filter(({ code, expires }) => code !== usedCode && time <= expires);
  return {
    steps: step,
    policy: entry.policy.path,
    denials: conversation.denials + Number(decision === "deny"),
    ...(runs && afterStart(conversation, { step, name: judgement.name, identity: key.identity, answers }, result)),
    recent: latest([...conversation.recent, { ...key, step, decision, runs }]),
    lastPrompt: undefined,
    offers: latest([...offers, ...(offer ? [offer] : [])]),
  };
}

function changesBy(entry: TimedEntry, conversation: Conversation): Partial<Conversation> | undefined {
  const { held, recent, delegations } = conversation;
  const step = conversation.steps + 1;
  switch (entry.type) {
    case "began":
      return {};
    case "gap":
      return {
        steps: step,
        ...afterResult(conversation, { step, name: entry.gap }, unseenFootprint(step, entry.gap)),
        gaps: latest([...conversation.gaps, { step, gap: entry.gap }]),
      };
    case "prompt":
      return { steps: step, lastPrompt: entry.hash, offers: afterPrompt(conversation.offers, entry.text) };
    case "call":
      return afterCall(conversation, entry);
    case "result": {
      const { name = "", answers } = held.find((call) => call.step === entry.step) ?? {};
      return {
        ...afterResult(conversation, { step: entry.step, name, answers: entry.provesYes ? answers : [] }, entry.result),
        recent: recent.map((call) => (call.step === entry.step ? { ...call, response: entry.response } : call)),
      };
    }
    case "delegation": {
      const others = delegations.filter((identity) => identity !== entry.identity);
      return { delegations: latest(entry.isOpen ? [...others, entry.identity] : others) };
    }
    case "subagent prompt":
      return {
        delegations: delegations.slice(1),
        subagentPrompts: latest([...conversation.subagentPrompts, entry.hash]),
      };
  }
}

export function isUntrusted({ context, held }: Conversation): boolean {
  return withLabels(context, held).label.integrity === "untrusted";
}

/** Returns nothing for an entry that makes no sense, which only damage can cause. */
export function advance(conversation: Conversation | undefined, entry: TimedEntry): Conversation | undefined {
  const circumstances = { time: entry.time, observes: entry.observes, records: entry.records };
  if (conversation) {
    const changes = changesBy(entry, conversation);
    if (!changes) return undefined;
    const next = { ...conversation, ...changes, ...circumstances };
    // No policy is loaded when a gap is written, so the copy of the policy is kept only from the next call or result
    // on.
    return entry.type === "call" || entry.type === "result" ? { ...next, keepsPolicy: isUntrusted(next) } : next;
  }
  if (entry.type !== "began") return undefined;
  const { id, host, root, home } = entry;
  const lists = { held: [], recent: [], gaps: [], offers: [], delegations: [], subagentPrompts: [] };
  const fresh = {
    id,
    host,
    root,
    home,
    ...circumstances,
    steps: 0,
    denials: 0,
    keepsPolicy: false,
    context: newContext(),
    ...lists,
  };
  return entry.isFresh ? fresh : advance(fresh, { type: "gap", gap: "unseen start", ...circumstances });
}
