import { isObject } from "../../base/json";
import type { Files } from "../../formats/files/files";
import type { FlowPolicy } from "../../formats/flow/policy";
import type { Decided, Failure } from "../../monitor/decide";
import type { Folders } from "../../monitor/items/item";
import { pointerOf } from "../../monitor/items/pointer";
import { AUDIENCE_REASONS, candidatesFor, type Stopped } from "./candidates";
import { type PolicyEdit, withEdits } from "./edits";

/** Finds the narrowest edit of a policy that lets one call through. Each is tried by deciding the call again. */

/** One call in the context that it had. */
export interface Trial {
  folders: Folders;
  decide(policy: FlowPolicy): Decided;
  /** The decision on the same call, made a second time after its own result. */
  decideRepeat?(policy: FlowPolicy): Decided;
  /** An edit that adds an alias, if the policy knows the call's server under another name. */
  aliasIn?(policy: FlowPolicy): PolicyEdit | undefined;
}

export interface Allowance {
  outcome: "edit";
  edits: PolicyEdit[];
  edited: FlowPolicy;
  /**
   * True if the edit can lift TAINTED_INTO_PRIVILEGED. Such an edit must not reach a conversation that is already
   * running.
   */
  liftsTaint: boolean;
}

export type Suggestion = Allowance | { outcome: "allowed already" } | { outcome: "no edit"; why: string };

/**
 * Each round finds an edit for one cause. A shell line with more causes than this is too much to allow with one click.
 */
const MOST_ROUNDS = 8;

/**
 * The monitor gives an action its `command` only if the policy tests commands. This entry matches no tool, and only
 * turns that on.
 */
const SHOWS_COMMANDS: PolicyEdit = {
  adds: "entry",
  title: "",
  entry: { match: "host:// ", when: { command: " " }, privileged: true },
};

function stoppedBy({ of }: Failure, whole: Decided): Stopped {
  return of ? { ...of.action, decided: of.decided } : { ref: whole.callee.ref, args: whole.args, decided: whole };
}

function identityOf({ ref, args, does }: Stopped): string {
  return JSON.stringify([ref, does, isObject(args) && { ...args, command: undefined }]);
}

function reasonsAgainst(stopped: Stopped, decided: Decided): string[] {
  return decided.verdict.failures
    .filter((failure) => identityOf(stoppedBy(failure, decided)) === identityOf(stopped))
    .map(({ reason }) => reason);
}

function whyFinal({ reason, ruling }: Failure): string | undefined {
  if (ruling?.by.id === "guard") return `This is the guard's own refusal, which no policy can lift. ${ruling.text}`;
  if (ruling) return `It is ${ruling.by.title} that stops this call, and not the flow policy.`;
  return reason === "REVIEW_REQUIRED" ? "The tool's own definition asks for review before every call." : undefined;
}

function whyNone({ decided }: Stopped, policy: FlowPolicy): string {
  const isBlocked = decided.verdict.failures.some(({ at }) =>
    policy.rules.block_tainted_into.some((glob) => glob.at === at),
  );
  if (isBlocked) return "block_tainted_into lists this tool, and has no exceptions.";
  return "No entry can tell this call from harmful ones that look the same to the policy.";
}

function firstStop(trial: Trial, policy: FlowPolicy, files: Files): Stopped | undefined {
  const decided = trial.decide(withEdits(policy, [SHOWS_COMMANDS], files));
  const [failure] = decided.verdict.failures;
  return failure && stoppedBy(failure, decided);
}

function narrowestFor(stopped: Stopped, trial: Trial, policy: FlowPolicy, files: Files): PolicyEdit[] | undefined {
  let forOnce: PolicyEdit[] | undefined;
  for (const edits of candidatesFor(stopped, policy, trial.folders)) {
    const edited = withEdits(policy, edits, files);
    if (reasonsAgainst(stopped, trial.decide(edited)).length > 0) continue;
    // A tool's own result can be what stops its next call, and the user would then be asked again at once.
    const repeat = trial.decideRepeat?.(edited);
    if (!repeat || !reasonsAgainst(stopped, repeat).some((reason) => AUDIENCE_REASONS.includes(reason))) return edits;
    forOnce ??= edits;
  }
  return forOnce;
}

/** Whether an edit could also take the privilege from calls other than the one that it is made for. */
function mayLiftTaint(edit: PolicyEdit, { ref }: Stopped, policy: FlowPolicy): boolean {
  const entries = policy.entriesFor(ref);
  // Without an entry that says otherwise, a tool that the policy does not know is privileged.
  if (edit.adds === "alias") return entries.every(({ privileged }) => !privileged || privileged.value === true);
  if (edit.adds !== "entry" || edit.entry.privileged !== false) return false;
  const pinned = Object.keys(edit.entry.when ?? {}).map(pointerOf);
  return entries.some(
    ({ privileged, when }) => privileged?.value === true && when.some(({ pointer }) => !pinned.includes(pointer)),
  );
}

export function suggestFor(trial: Trial, policy: FlowPolicy, files: Files): Suggestion {
  const allowance: Allowance = { outcome: "edit", edits: [], edited: policy, liftsTaint: false };
  for (let round = 0; round <= MOST_ROUNDS; round++) {
    const { edited } = allowance;
    const { decision, failures } = trial.decide(edited).verdict;
    if (decision === "allow") return round === 0 ? { outcome: "allowed already" } : allowance;
    const final = failures.map(whyFinal).find(Boolean);
    if (final) return { outcome: "no edit", why: final };
    allowance.liftsTaint ||= failures.some(({ reason }) => reason === "TAINTED_INTO_PRIVILEGED");

    const stopped = firstStop(trial, edited, files);
    if (!stopped) break;
    const alias = round === 0 ? trial.aliasIn?.(edited) : undefined;
    const edits = alias ? [alias] : narrowestFor(stopped, trial, edited, files);
    if (!edits) return { outcome: "no edit", why: whyNone(stopped, edited) };
    allowance.liftsTaint ||= edits.some((edit) => mayLiftTaint(edit, stopped, edited));
    allowance.edits.push(...edits);
    allowance.edited = withEdits(edited, edits, files);
  }
  return { outcome: "no edit", why: "The call is stopped for too many things to allow them all at once." };
}
