import { dirname, join, resolve } from "node:path";
import { expectationFor } from "../engine/analysis/simulation/expectation";
import { type CallTrace, simulate, type Trace } from "../engine/analysis/simulation/simulate";
import { groupBy } from "../engine/base/collections";
import type { JsonObject } from "../engine/base/json";
import { messageOf } from "../engine/base/wording";
import { loadSession, type Session } from "../engine/formats/session";
import { because } from "../engine/monitor/because";
import { calleeOf } from "../engine/monitor/call";
import { absorb, newContext } from "../engine/monitor/context";
import { unseenFootprint } from "../engine/monitor/in-flight";
import { Monitor } from "../engine/monitor/monitor";
import type { ResultLabel } from "../engine/monitor/result-label";
import { Document } from "../engine/syntax/document/document";
import { asYaml } from "../engine/syntax/edit/yaml-text";
import { pathFrom } from "../workspace/paths";
import { Workspace } from "../workspace/workspace";
import type { CallEntry, Conversation, ResultEntry } from "./conversation";
import { type Gap, GAP_SENTENCES } from "./gaps";
import { HOSTS } from "./hosts";
import { Journal, journalIn } from "./journal";
import { kept } from "./state-folder";
import { logIn, type Step } from "./steps";

/** Reads what the guard has kept: for `guard log`, and for the editor. Nothing here writes or locks. */

export type ConversationSummary = Pick<
  Conversation,
  "id" | "host" | "root" | "home" | "policy" | "time" | "steps" | "denials" | "observes" | "records"
> & {
  folder: string;
  /** The file that grows as the conversation goes on. */
  journal: string;
};

/** The conversations, latest first, and a message for each one that cannot be read. */
export function listConversations(): {
  conversations: ConversationSummary[];
  unreadable: { message: string; time: number }[];
} {
  const list: ReturnType<typeof listConversations> = { conversations: [], unreadable: [] };
  for (const { path: folder, changed } of kept("conversations")) {
    try {
      const { conversation } = new Journal(folder);
      if (!conversation) continue;
      const { id, host, root, home, policy, time, steps, denials, observes, records } = conversation;
      list.conversations.push({
        id,
        host,
        root,
        home,
        policy,
        time,
        steps,
        denials,
        observes,
        records,
        folder,
        journal: journalIn(folder),
      });
    } catch (error) {
      list.unreadable.push({ message: messageOf(error), time: changed });
    }
  }
  list.conversations.sort((a, b) => b.time - a.time);
  return list;
}

/** A gap is written as a call to a tool that no policy knows, whose result is untrusted and private too. */
const refOf = (gap: Gap): string => `host://${gap.replace(" ", "-")}`;

function asSessionStep(step: Step): JsonObject {
  if (step.type === "prompt") return { prompt: step.prompt };
  if (step.type === "gap") return { call: refOf(step.gap), note: GAP_SENTENCES[step.gap] };
  return { call: step.call.ref, arguments: step.call.args };
}

function titleOf({ host, id }: ConversationSummary): string {
  return `${HOSTS[host].title}, conversation ${id}`;
}

/** No host reports the user's answer. Only a result shows that a call which was asked about did run. */
function isKnownToHaveRun({ runs, remark }: CallEntry, result: ResultEntry | undefined): boolean {
  return remark === "left to the host" ? result !== undefined && !result.mayBeDeclined : runs;
}

function remarkOn(call: CallEntry, result: ResultEntry | undefined): string | undefined {
  const { remark, offer } = call;
  if (remark === "left to the host" && !isKnownToHaveRun(call, result))
    return result ? "declined, or it failed" : "declined, or no result has come";
  if (remark === "left to the host" || remark === "approved") return "approved";
  if (remark === "observed") return "only observed, so not stopped";
  if (remark === "unannounced") return "ran without the guard being asked";
  return offer ? "stopped until approved" : undefined;
}

/** A session that stands for the journal. Each step is on the line of its entry, so that links lead there. */
function sessionFor(summary: ConversationSummary, steps: Step[]): Session {
  const { root, home } = summary;
  const head = { labelwright: "session/v1", title: titleOf(summary), root, home, policy: { labelwright: "policy/v2" } };
  const written = steps.map(
    (step, index) => "\n".repeat(step.line - (steps[index - 1]?.line ?? 0)) + JSON.stringify(asSessionStep(step)),
  );
  const text = `${JSON.stringify(head).slice(0, -1)},"steps":[${written.join(",")}]}`;
  const [node] = new Document(summary.journal, text, "json").roots;
  if (!node) throw new Error(`${summary.journal} is too large to show`);
  return loadSession(node, new Workspace([]).files());
}

function resultOfGap(gap: Gap, step: number): ResultLabel {
  const why = [because("default", GAP_SENTENCES[gap])];
  return { label: unseenFootprint(step, gap).label, integrity: why, confidentiality: why, claimedUntrusted: false };
}

/** A conversation in the form of a simulated session. The decisions are the guard's own, and are not made again. */
export function runOf(summary: ConversationSummary): { session: Session; trace: Trace } {
  const { steps, masks } = logIn(summary.folder);
  const shown = (result: ResultLabel): ResultLabel => masks.hideQuoted(result, (key) => key === "sources");
  const session = sessionFor(summary, steps);
  const context = newContext();
  const nodes = session.node.get("steps");
  const policy = session.policy.compiled();
  const calls = steps.flatMap((entry, index): CallTrace[] => {
    if (entry.type === "prompt") return [];
    const step = index + 1;
    const { sources, integrity } = context.label;
    const ref = entry.type === "gap" ? refOf(entry.gap) : entry.call.ref;
    const callee = calleeOf(ref, policy);
    const particular =
      entry.type === "gap"
        ? {
            ...new Monitor(policy).decide({ step, ref, exempt: "read" }),
            before: { integrity, sources },
            ran: true,
            result: resultOfGap(entry.gap, step),
          }
        : {
            ...entry.call.judgement,
            before: { integrity: entry.call.judgement.integrityBefore, sources },
            ran: entry.call.runs,
            result: shown(entry.result?.result ?? entry.call.result),
            enforced: {
              time: entry.time,
              snapshot: entry.call.policy.snapshot,
              textHash: entry.call.policy.textHash,
              remark: remarkOn(entry.call, entry.result),
            },
          };
    const rise = particular.ran ? absorb(context, particular.result.label, { step, name: callee.name }) : undefined;
    const target = { ref, name: callee.name, serverName: callee.serverName, definitions: [] };
    const common = { step, callee, target, context, node: nodes.get(index), onlyAuthorizes: false };
    return [{ ...particular, ...common, rises: rise ? [rise] : [], after: context.label }];
  });
  return { session, trace: { calls, requests: new Map() } };
}

/** Notes for the cases that a step's `approve` cannot express. */
const NOTES: Partial<Record<NonNullable<CallEntry["remark"]>, string>> = {
  "left to the host": "The host asked the user, and nothing shows that the call ran.",
  observed: "The guard only observed, so nobody was asked.",
  unannounced: "It ran without the guard being asked.",
};

/**
 * A conversation as the text of a session in `folder`, which expects what the guard decided.
 * `disagreements` are the steps at which `simulate` would decide otherwise; it is absent if the session cannot run.
 */
export function sessionOf(summary: ConversationSummary, folder: string): { text: string; disagreements?: number[] } {
  const { root, home } = summary;
  const { steps: taken, passages } = logIn(summary.folder);
  const early = groupBy(passages.earlyResults, ({ step }) => step);
  const steps = taken.map((step, index): JsonObject => {
    if (step.type !== "call") return asSessionStep(step);
    const { judgement, remark } = step.call;
    const isDeclined = judgement.verdict.decision === "ask" && !isKnownToHaveRun(step.call, step.result);
    const note = remark === "left to the host" && !isDeclined ? undefined : remark && NOTES[remark];
    const content = early.get(index + 1)?.map(({ text }) => ({ type: "text", text }));
    const result = step.result?.recorded ?? (content && { content });
    return {
      ...asSessionStep(step),
      ...(result && !isDeclined && { result }),
      ...(isDeclined && { approve: false }),
      ...(note && { note }),
      expect: expectationFor(judgement.verdict),
    };
  });
  // Under --observe a denied call still ran, and its result shaped later decisions. Only a recorded session replays
  // that.
  const calls = taken.flatMap((step) => (step.type === "call" ? step : []));
  const isRecording =
    calls.every(({ call, result }) => isKnownToHaveRun(call, result)) &&
    calls.some(({ call }) => call.remark === "observed" || call.judgement.verdict.decision === "deny");
  const policy = summary.policy === undefined ? { labelwright: "policy/v2" } : pathFrom(folder, summary.policy);
  const data = {
    labelwright: "session/v1",
    title: titleOf(summary),
    policy,
    root,
    home,
    ...(isRecording && { recorded: true }),
    steps,
  };

  const path = join(resolve(folder), "conversation.session.json");
  const [node] = new Document(path, JSON.stringify(data), "json").roots;
  const trace = node && simulate(loadSession(node, new Workspace([dirname(path)]).files()));
  const disagreements = trace?.calls.filter(({ expectation }) => expectation?.holds === false).map(({ step }) => step);
  return { text: asYaml(data), disagreements };
}
