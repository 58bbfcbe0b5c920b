import type { Node } from "../document/node";
import { explainDecision } from "../flow/explain";
import type { Session } from "../flow/session";
import type { CallTrace, Trace } from "../flow/simulate";
import { quote, series, visible } from "../wording";
import { checksOf } from "./checks";
import { gridOf } from "./grid";
import { audienceName, displayName, labelView, Ladder, shortAudienceName } from "./lattice";
import { Links } from "./links";
import type { CallView, Preview, StepView } from "./model";

function describeReaders(changes: Node): string {
  const clauses = changes.members().map((entry) => {
    const names = entry.strings().map(({ text }) => text);
    return `${entry.name} ${entry.isList ? `can be read by ${series(names) || "nobody"}` : `is ${entry.string}`}`;
  });
  return clauses.length === 0
    ? changes.sibling("note").exists
      ? "Only a note."
      : "Nothing changes."
    : visible(`From here on, ${series(clauses)}.`);
}

function gainOf({ before, after }: CallTrace): string | undefined {
  const sources = after.sources.slice(before.sources.length).map(displayName);
  return [...(after.integrity === before.integrity ? [] : [after.integrity]), ...sources].join(", ") || undefined;
}

function callView(call: CallTrace, trace: Trace, links: Links): Omit<CallView, "step" | "link" | "before" | "after"> {
  const { node, target, effect, verdict, result, expectation } = call;
  return {
    kind: "call",
    server: visible(target.serverName),
    believed: target.server?.believed ? target.serverName : undefined,
    tool: visible(target.name),
    arguments: node
      .get("arguments")
      .members()
      .slice(0, 12)
      .map(({ name, value }) => `${visible(name)}: ${quote(value)}`)
      .join(", "),
    gained: gainOf(call),
    decision: verdict.decision,
    ran: call.ran,
    summary: visible(explainDecision(call, trace)),
    checks: checksOf(call, trace, links),
    audience: {
      kind: effect.audience.kind,
      name: audienceName(effect.audience),
      short: shortAudienceName(effect.audience),
      why: links.sentence(effect.audience.why),
    },
    privilege: links.sentence({
      ...effect.whyPrivileged,
      text: `${effect.privileged ? "Privileged" : "Not privileged"}. ${effect.whyPrivileged.text}`,
    }),
    grid: gridOf(call, trace, links),
    result: {
      label: labelView(result.label),
      integrity: result.integrity.map((why) => links.sentence(why)),
      confidentiality: result.confidentiality.map((why) => links.sentence(why)),
    },
    expectation: expectation && {
      holds: expectation.holds,
      wanted: expectation.wanted,
      link: links.to(expectation.node),
    },
  };
}

export function tallyOf({ calls }: Pick<Trace, "calls">): Preview["tally"] {
  const tally = { allow: 0, ask: 0, deny: 0, failedExpectations: 0 };
  for (const { verdict, expectation } of calls) {
    tally[verdict.decision]++;
    if (expectation?.holds === false) tally.failedExpectations++;
  }
  return tally;
}

/** For a what-if, `actual` is the trace of the session as it is written. */
export function buildPreview(session: Session, trace: Trace | undefined, actual?: Trace): Preview {
  const links = new Links();
  const ladder = new Ladder();
  const actualCalls = new Map(actual?.calls.map((call) => [call.step, call]));
  const calls = new Map(trace?.calls.map((call) => [call.step, call]));

  const steps = (trace ? session.node.get("steps").items() : []).map((node, index): StepView => {
    const call = calls.get(index + 1);
    const note = node.get("note").string?.trim().replace(/\s+/g, " ");
    const base = { step: index + 1, note: note && visible(note), link: links.around(node), before: ladder.top };
    const was = actualCalls.get(index + 1);
    if (was && !call)
      return {
        ...base,
        kind: "skipped",
        after: ladder.top,
        tool: visible(was.target.name),
        summary: "In this what-if, the call is never made.",
      };
    if (!call || !trace)
      return { ...base, kind: "readers", after: ladder.top, summary: describeReaders(node.get("readers")) };
    ladder.climb(call);
    return {
      ...base,
      after: ladder.top,
      ...callView(call, trace, links),
      was: was?.verdict.decision === call.verdict.decision ? undefined : was?.verdict.decision,
    };
  });

  return {
    title: visible(session.node.get("title").string?.trim() ?? session.node.document.name),
    blockers: session.blockers.map(({ text, at }) => links.sentence({ text: `${text}.`, at })),
    steps,
    rungs: ladder.rungs,
    tally: tallyOf(trace ?? { calls: [] }),
    links: links.all,
  };
}
