import { refOf } from "../../formats/files/step";
import { FlowPolicy } from "../../formats/flow/policy";
import type { Session } from "../../formats/session";
import { inPlaceOf } from "../../syntax/document/composed-node";
import type { Node } from "../../syntax/document/document";
import { applyToValue, type Operation, set } from "../../syntax/edit/operations";
import { type CallTrace, simulate, type Trace } from "../simulation/simulate";
import type { WhatIf } from "./model";
import { readerChanges } from "./readers";
import { annotate, vouchInPolicy, vouchInResult } from "./results";

/** Changes to the data of a session, and of its flow policy. */
export interface Changes {
  session: Operation[];
  policy: Operation[];
}

/** A session with its what-ifs applied. */
export interface Supposed {
  session: Session;
  trace: Trace | undefined;
  changes: Changes;
  /**
   * By step, the calls as they were before any result's integrity was supposed. Absent if no what-if is about a result.
   */
  unlabelled?: ReadonlyMap<number, CallTrace>;
  /** For each step whose result cannot be made trusted, the call as it stays after the attempt. */
  stillUntrusted: CallTrace[];
}

/** A copy of the node with the operations applied. Its positions still point into the unchanged text. */
export function changed(node: Node, operations: readonly Operation[]): Node {
  const depth = node.path.length;
  const value = operations.reduce(
    (current, operation) => applyToValue(current, { ...operation, path: operation.path.slice(depth) }),
    node.value,
  );
  return inPlaceOf(node, value);
}

function stepChanges(session: Node, whatIfs: readonly WhatIf[]): Operation[] {
  const skipped = (number: number): boolean =>
    whatIfs.some((whatIf) => whatIf.type === "skip" && whatIf.step === number);
  return whatIfs.flatMap((whatIf) => {
    if (whatIf.type !== "skip" && whatIf.type !== "answer") return [];
    const step = session.at(["steps", whatIf.step - 1]);
    if (!refOf(step).exists) return [];
    if (whatIf.type === "answer") return skipped(whatIf.step) ? [] : [set(step.get("approve"), whatIf.approve)];
    // A skipped step becomes a note, so that the other steps keep their numbers.
    const kept = Object.entries(step.object ?? {}).filter(([key]) =>
      ["readers", "wait", "revoke", "request", "prompt"].includes(key),
    );
    return [set(step, { note: `Skipped: ${refOf(step).string}`, ...Object.fromEntries(kept) })];
  });
}

function serverChanges({ servers }: FlowPolicy, whatIfs: readonly WhatIf[]): Operation[] {
  return whatIfs.flatMap((whatIf) => {
    const server = whatIf.type === "disbelieve" ? servers.get(whatIf.server) : undefined;
    return server?.believed ? [set(server.node.get("trust_labels"), false)] : [];
  });
}

function withChanges({ session, changes }: Pick<Supposed, "session" | "changes">, more: Changes): Supposed {
  const next = {
    ...session,
    node: changed(session.node, more.session),
    policy:
      more.policy.length > 0
        ? new FlowPolicy(changed(session.policy.node, more.policy), session.files)
        : session.policy,
  };
  return {
    session: next,
    trace: simulate(next),
    changes: { session: [...changes.session, ...more.session], policy: [...changes.policy, ...more.policy] },
    stillUntrusted: [],
  };
}

const isTrusted = ({ result }: CallTrace): boolean => result.label.integrity === "trusted";

/** `wanted` says, by step, whether a result is supposed trusted. Every other result keeps its integrity. */
function withResults(base: Supposed, wanted: ReadonlyMap<number, boolean>): Supposed {
  const unlabelled = new Map(base.trace?.calls.map((call) => [call.step, call]));
  const raised = [...unlabelled.values()].filter((call) => wanted.get(call.step) && !isTrusted(call));
  const vouched = withChanges(base, {
    session: raised.flatMap((call) => vouchInResult(call, base.session)),
    policy: vouchInPolicy(raised, base.session),
  });
  const calls = vouched.trace?.calls ?? [];
  const stillUntrusted = calls.filter((call) => wanted.get(call.step) && !isTrusted(call));
  if (stillUntrusted.length > 0) {
    const possible = [...wanted].filter(([step]) => !stillUntrusted.some((call) => call.step === step));
    return { ...withResults(base, new Map(possible)), stillUntrusted };
  }
  const lowered = calls.filter(
    (call) => isTrusted(call) && !(wanted.get(call.step) ?? isTrusted(unlabelled.get(call.step) ?? call)),
  );
  return {
    ...withChanges(vouched, { session: lowered.map((call) => annotate(call, { untrusted: true })), policy: [] }),
    unlabelled,
  };
}

export function suppose(session: Session, whatIfs: readonly WhatIf[]): Supposed {
  const unchanged = { session, changes: { session: [], policy: [] }, stillUntrusted: [] };
  if (session.blockers.length > 0 || whatIfs.length === 0) return { ...unchanged, trace: simulate(session) };
  const base = withChanges(unchanged, {
    session: [...stepChanges(session.node, whatIfs), ...readerChanges(session, whatIfs)],
    policy: serverChanges(session.policy, whatIfs),
  });
  const results = whatIfs.filter((whatIf) => whatIf.type === "result");
  return results.length > 0 ? withResults(base, new Map(results.map(({ step, trusted }) => [step, trusted]))) : base;
}
