import { type Suggestion, suggestFor, type Trial } from "../engine/analysis/allowance/allowance";
import type { PolicyEdit } from "../engine/analysis/allowance/edits";
import { quote } from "../engine/base/wording";
import type { Files } from "../engine/formats/files/files";
import type { FlowPolicy } from "../engine/formats/flow/policy";
import type { Call } from "../engine/monitor/call";
import { Monitor } from "../engine/monitor/monitor";
import { parseRef } from "../engine/monitor/tool-ref";
import type { Passage, Passages } from "../engine/monitor/vouching";
import { callOf } from "../guard/calls";
import { knownServers } from "../guard/compile";
import { advance, type CallEntry, type Conversation } from "../guard/conversation";
import { HOSTS } from "../guard/hosts";
import { copilot } from "../guard/hosts/copilot";
import type { Host } from "../guard/hosts/host";
import { attach, hookPrograms } from "../guard/protection";
import { logIn } from "../guard/steps";
import { hasStandIn } from "../masking/masks";

/** The calls of a log that the guard stopped, in a form in which they can be decided again. */

export interface StoppedCall {
  step: number;
  entry: CallEntry;
  /** The conversation as it was just before the call. */
  before: Conversation;
  passages: Passages;
}

export function stoppedCallsIn(folder: string): StoppedCall[] {
  const { entries, passages } = logIn(folder);
  const calls: StoppedCall[] = [];
  let before: Conversation | undefined;
  for (const entry of entries) {
    if (before && entry.type === "call" && entry.judgement.verdict.decision !== "allow")
      calls.push({ step: before.steps + 1, entry, before, passages });
    before = advance(before, entry);
  }
  return calls;
}

/** Copilot CLI shares VS Code's hook, and spells the names of MCP tools without a prefix. */
function hostOf({ before, entry }: StoppedCall): Host {
  const host = HOSTS[before.host];
  return entry.hostName?.name.startsWith(host.naming.prefix) ? host : copilot;
}

/** The tool that the host's name stands for under a policy, whose aliases may have changed. */
function refUnder(call: StoppedCall, policy: FlowPolicy): string {
  const { hostName, ref } = call.entry;
  if (!hostName) return ref;
  const found = callOf({ ...hostName, input: {} }, hostOf(call), knownServers(policy), call.before);
  return typeof found === "string" || found.ambiguity !== undefined ? ref : found.ref;
}

/** An unknown server is taken for one of the policy's if that is the only one to have a tool of this name. */
function aliasFor(call: StoppedCall, policy: FlowPolicy): PolicyEdit | undefined {
  const { name, exact } = call.entry.hostName ?? {};
  if (name === undefined || policy.servers.has(parseRef(refUnder(call, policy))?.server ?? "")) return undefined;
  const { naming } = hostOf(call);
  const endOf = (tool: string): string => naming.separator + naming.tool(tool);
  const [target, other] = policy.targets.filter((each) =>
    exact ? each.name === exact.tool : name.endsWith(endOf(each.name)),
  );
  if (!target || other) return undefined;
  const alias = exact?.server ?? name.slice(naming.prefix.length, -endOf(target.name).length);
  const title = `Treat the host's server ${quote(alias)} as ${target.serverName}`;
  return alias === "" ? undefined : { adds: "alias", title, server: target.serverName, alias };
}

function trialOf(call: StoppedCall): Trial {
  const { step, entry, before, passages } = call;
  const earlier = (list: Passage[]): Passage[] => list.filter((passage) => passage.step < step);
  const callUnder = (policy: FlowPolicy): Call => ({ step, ref: refUnder(call, policy), args: entry.args });
  const monitorUnder = (policy: FlowPolicy): Monitor => {
    const monitor = new Monitor(policy.compiled(), {
      contexts: [{ ...before.context, arrivals: [...before.context.arrivals] }],
      held: before.held,
      // Earlier answers are dropped, because the edit must let the call through in a new conversation too.
      memory: before.memory && { ...before.memory, answers: [] },
      prompts: earlier(passages.prompts),
      earlyResults: earlier(passages.earlyResults),
    });
    attach(monitor, before, { policyFiles: [entry.policy.path], programs: hookPrograms(before.root) });
    return monitor;
  };
  return {
    folders: before,
    decide: (policy) => monitorUnder(policy).decide(callUnder(policy)),
    decideRepeat(policy) {
      const monitor = monitorUnder(policy);
      monitor.observe(callUnder(policy));
      return monitor.decide({ ...callUnder(policy), step: step + 1 });
    },
    aliasIn: (policy) => aliasFor(call, policy),
  };
}

export function suggestForLogged(call: StoppedCall, policy: FlowPolicy, files: Files): Suggestion {
  const none = (why: string): Suggestion => ({ outcome: "no edit", why });
  // The guard's own refusals are taken from the log, since the hook protects files that are not known here.
  const refusal = call.entry.judgement.verdict.rulings.find(({ by }) => by.id === "guard");
  if (refusal) return none(`This is the guard's own refusal, which no policy can lift. ${refusal.text}`);
  const trial = trialOf(call);
  const isUnresolved = (): boolean =>
    trial.decide(policy).verdict.failures.some(({ reason }) => reason === "READERS_UNRESOLVED");
  if (call.entry.hasLookups && isUnresolved())
    return none("Its readers were looked up, and the log does not keep them, so no edit can be checked.");
  const suggestion = suggestFor(trial, policy, files);
  return suggestion.outcome === "edit" && hasStandIn(JSON.stringify(suggestion.edits))
    ? none("The edit would have to spell out a key or a password that is in the call.")
    : suggestion;
}
