import isEqual from "fast-deep-equal";
import { once, unique, uniqueBy } from "../../base/collections";
import { quote, series, visible } from "../../base/wording";
import type { Session } from "../../formats/session";
import { shownPath } from "../../monitor/actions";
import type { Audience } from "../../monitor/audience";
import type { Because } from "../../monitor/because";
import type { Binding } from "../../monitor/binding";
import type { Context } from "../../monitor/context";
import type { Effect } from "../../monitor/effect";
import { explainDecision } from "../../monitor/explain";
import { HOST_PREFIX } from "../../monitor/tool-ref";
import type { Node } from "../../syntax/document/document";
import { type CallTrace, foldersOf, type Trace } from "../simulation/simulate";
import { actionViews } from "./actions";
import { argumentViews, promptViewer } from "./arguments";
import { checksOf, isRefusedOtherwise, reasonsOf } from "./checks";
import { describeEvent } from "./events";
import { gridOf } from "./grid";
import { lanesOf } from "./lanes";
import { audienceName, displayName, labelsUsedBy, labelView, Ladders, shortAudienceName } from "./lattice";
import { Links } from "./links";
import type { CallView, LabelsUsed, Preview, Sentence, StepView } from "./model";

const MOST_SENTENCES = 6;

function gainOf({ before, after }: CallTrace, labels: LabelsUsed): string | undefined {
  if (labels === "none") return undefined;
  const sources = labels === "both" ? after.sources.slice(before.sources.length).map(displayName) : [];
  return [...(after.integrity === before.integrity ? [] : [after.integrity]), ...sources].join(", ") || undefined;
}

function bindingView({ hash, covered, uncovered, unresolved, pointers }: Binding, links: Links): CallView["binding"] {
  return {
    hash,
    covered: covered.map(visible),
    uncovered: uncovered.map(visible),
    unresolved: unresolved.map(visible),
    link: pointers && links.to(pointers.at),
  };
}

/** How a what-if changed a call's verdict. */
function changeFrom(actual: CallTrace | undefined, { verdict }: CallTrace): Pick<CallView, "was" | "reasonsWere"> {
  if (!actual) return {};
  if (actual.verdict.decision !== verdict.decision) return { was: actual.verdict.decision };
  const reasonsWere = reasonsOf(actual.verdict);
  return isEqual(reasonsWere, reasonsOf(verdict)) ? {} : { reasonsWere };
}

/** Keeps the first few reasons, because a call with a list of paths can have a thousand audiences. */
function firstFew(reasons: Because[], links: Links): Sentence[] {
  const distinct = uniqueBy(reasons, ({ text }) => text);
  const more = distinct.length - MOST_SENTENCES;
  const shown = distinct.slice(0, MOST_SENTENCES).map((why) => links.sentence(why));
  return more > 0 ? [...shown, { text: `And ${more} more.` }] : shown;
}

function withMembers({ kind, members, resource, why }: Audience): Because {
  if (kind !== "known") return why;
  const names = series(members, "and", 3) || "nobody";
  return { ...why, text: `${why.text} ${resource === undefined ? "It reaches" : "It can be read by"} ${names}.` };
}

function privilegeWords({ privileged, onlyAsks }: Effect): string {
  if (!privileged) return "Not privileged.";
  return onlyAsks ? "Privileged, but the user can approve it." : "Privileged, so an untrusted context is denied.";
}

const SUBJECTS = ["command", "path", "url", "query"];
const LONGEST_SUBJECT = 600;

function subjectOf({ node, callee }: CallTrace, session: Session): string | undefined {
  const name = callee.ref.startsWith(HOST_PREFIX)
    ? SUBJECTS.find((each) => node.get("arguments").has(each))
    : undefined;
  if (name === undefined) return undefined;
  const values = node.at(["arguments", name]).strings();
  const shown = values.map(({ text }) =>
    name === "path" && /^([a-z]:)?[\\/]/i.test(text) ? shownPath(text, foldersOf(session.node)) : text,
  );
  const subject = unique(shown)
    .join(", ")
    .replace(/\s*\n\s*/g, " ⏎ ");
  return visible(subject.length > LONGEST_SUBJECT ? `${subject.slice(0, LONGEST_SUBJECT)}…` : subject) || undefined;
}

/**
 * A remark for a call that would ask. A recording shows only that the call ran, and must not seem to show that the user
 * approved.
 */
function remarkOnRecorded({ verdict, node }: CallTrace, session: Session): string | undefined {
  const isUnanswered =
    verdict.decision === "ask" && session.node.get("recorded").value === true && !node.has("approve");
  return isUnanswered ? "it ran in the recording" : undefined;
}

function callView(
  call: CallTrace,
  session: Session,
  links: Links,
  labels: LabelsUsed,
): Omit<CallView, "step" | "link" | "ladder" | "before" | "after"> {
  const { node, target, verdict, result, expectation } = call;
  // In a shell line, the audience to show is that of the action that leaks, even if another action is refused first.
  const sink = verdict.failures.find(({ reason }) => reason === "CONFIDENTIALITY_LEAK")?.of?.decided ?? call;
  const { effect } = sink;
  return {
    kind: "call",
    action: call.callee.delegate !== undefined ? "delegate" : call.onlyAuthorizes ? "authorize" : "call",
    server: visible(target.serverName),
    believed: target.server?.believed ? target.serverName : undefined,
    tool: visible(target.name),
    arguments: node
      .get("arguments")
      .members()
      .slice(0, 12)
      .map(({ name, value }) => `${visible(name)}: ${quote(value)}`)
      .join(", "),
    subject: subjectOf(call, session),
    read: verdict.flow && !call.actions ? argumentViews(call, session, links) : [],
    ...actionViews(call, links),
    gained: gainOf(call, labels),
    spreadTo: call.rises
      .filter(({ context, before, after }) => context !== call.context && before.integrity !== after.integrity)
      .map(({ context }) => visible(context.agent ?? "")),
    decision: verdict.decision,
    reasons: reasonsOf(verdict),
    refusedOtherwise: isRefusedOtherwise(verdict),
    ran: call.ran,
    isReal: call.enforced && true,
    remark: call.enforced?.remark ?? remarkOnRecorded(call, session),
    summary: visible(explainDecision(call, { namesPeople: !call.enforced })),
    checks: checksOf(call, links),
    obligations: verdict.rulings.flatMap(({ notes = [] }) => notes.map((why) => links.sentence(why))),
    binding: call.binding && bindingView(call.binding, links),
    audience: verdict.flow && {
      kind: effect.audience.kind,
      name: audienceName(effect.audience),
      short: shortAudienceName(effect.audience),
      why: links.sentence(effect.audience.why),
    },
    audiences: verdict.flow ? firstFew(effect.audiences.map(withMembers), links) : [],
    carried: verdict.flow
      ? firstFew(
          effect.carried.map(({ why }) => why),
          links,
        )
      : [],
    privilege:
      !verdict.flow && call.context.agent === undefined
        ? undefined
        : links.sentence({
            ...effect.whyPrivileged,
            text: `${verdict.flow || !effect.privileged ? privilegeWords(effect) : "Privileged."} ${effect.whyPrivileged.text}`,
          }),
    grid: gridOf(sink, links),
    result: {
      label: labelView(result.label, labels),
      integrity: labels === "none" ? [] : result.integrity.map((why) => links.sentence(why)),
      confidentiality: labels === "both" ? result.confidentiality.map((why) => links.sentence(why)) : [],
    },
    expectation: expectation && {
      holds: expectation.holds,
      wanted: expectation.wanted,
      got: expectation.got,
      link: links.to(expectation.node),
    },
  };
}

export function tallyOf(
  { calls }: Pick<Trace, "calls">,
  tally = { allow: 0, ask: 0, deny: 0, failedExpectations: 0 },
): Preview["tally"] {
  for (const { verdict, expectation } of calls) {
    tally[verdict.decision]++;
    if (expectation?.holds === false) tally.failedExpectations++;
  }
  return tally;
}

export function titleOf({ node }: Session): string {
  return visible(node.get("title").string?.trim() ?? node.document.name);
}

/** One at a time, so that printing a long replay need not keep them. `links` and `ladders` grow as it goes. */
export function* stepViews(
  session: Session,
  trace: { calls: Iterable<CallTrace>; requests: Trace["requests"]; rerun?: () => Iterable<CallTrace> } | undefined,
  links: Links,
  ladders: Ladders,
  actual?: Trace,
): Generator<StepView> {
  const actualCalls = new Map(actual?.calls.map((call) => [call.step, call]));
  const calls = (trace?.calls ?? [])[Symbol.iterator]() as Iterator<CallTrace, undefined>;
  let coming = calls.next().value;
  // A prompt's view marks the words that later calls use. If the calls are streamed and not kept, that takes a second
  // simulation.
  const promptView = once(() => promptViewer(Array.isArray(trace?.calls) ? trace.calls : (trace?.rerun?.() ?? [])));
  // A step that is no call shows the context of the call before it.
  let context: Context | undefined;

  const viewOf = (node: Node, index: number): StepView => {
    const step = index + 1;
    const call = coming?.step === step ? coming : undefined;
    const was = actualCalls.get(step);
    if (call) coming = calls.next().value;
    const note = node.get("note").string?.trim().replace(/\s+/g, " ");
    context = call?.context ?? context;
    const { ladder, rung } = ladders.placeOf(context);
    const agent = context?.agent ?? session.root;
    const prompt = node.get("prompt").string;
    const base = {
      step,
      prompt: prompt === undefined ? undefined : promptView()(step, prompt),
      note: note && visible(note),
      link: links.around(node),
      agent: agent && visible(agent),
      ladder,
      before: rung,
      after: rung,
    };
    if (was && !call)
      return {
        ...base,
        note: undefined,
        kind: "skipped",
        tool: visible(was.target.name),
        summary: "In this what-if, the call is never made.",
      };
    if (!call) return { ...base, kind: "event", ...describeEvent(node, base.note, trace?.requests.get(step)) };
    ladders.take(call);
    return Object.assign(callView(call, session, links, ladders.labels), base, changeFrom(was, call), {
      after: ladders.placeOf(context).rung,
    });
  };
  for (const [index, node] of (trace ? session.node.get("steps").items() : []).entries()) yield viewOf(node, index);
}

/** For a what-if, `actual` is the trace of the session as it is written. */
export function buildPreview(session: Session, trace: Trace | undefined, actual?: Trace): Preview {
  const links = new Links();
  const ladders = new Ladders(labelsUsedBy(session));
  const steps = [...stepViews(session, trace, links, ladders, actual)];
  return {
    title: titleOf(session),
    blockers: session.blockers.map((blocker) => links.blocker(blocker)),
    steps,
    labels: ladders.labels,
    ladders: ladders.rungs,
    lanes: trace ? lanesOf(session, trace) : [],
    tally: tallyOf(trace ?? { calls: [] }),
    links: links.all,
  };
}
