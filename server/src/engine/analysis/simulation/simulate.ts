import isEqual from "fast-deep-equal";
import type { Snapshot } from "../../formats/files/policy-file";
import { refOf, type StepCall, type StepEnforcer } from "../../formats/files/step";
import { compileReaders } from "../../formats/flow/compile";
import { isWrittenAsAction } from "../../formats/flow/host-tools";
import type { Target } from "../../formats/flow/policy";
import { enforcersOf } from "../../formats/registry";
import type { Session } from "../../formats/session";
import { resultSourceOf } from "../../mcp/evidence/result-claims";
import { DEFAULT_FOLDERS } from "../../monitor/arguments";
import type { Binding } from "../../monitor/binding";
import { type Decided, type Verdict, withRulings } from "../../monitor/decide";
import type { Ruling } from "../../monitor/enforcer";
import type { Folders } from "../../monitor/items/item";
import type { Label } from "../../monitor/label";
import { Monitor, newState, type Observed } from "../../monitor/monitor";
import { toRef } from "../../monitor/tool-ref";
import type { Node } from "../../syntax/document/document";
import { type Expectation, judge } from "./expectation";
import { Tokens } from "./tokens";

export interface CallTrace extends Decided, Observed {
  node: Node;
  target: Target;
  onlyAuthorizes: boolean;
  ran: boolean;
  /** What a transaction token would bind, if the call is privileged and may run. */
  binding?: Binding;
  /** The label of the caller's context after this step. */
  after: Label;
  expectation?: Expectation;
  /** Present if the guard made this decision for a real agent: when, under which policy, and what became of the call. */
  enforced?: { time: number; snapshot?: Snapshot; textHash: string; remark?: string };
}

export interface Trace {
  calls: CallTrace[];
  /** What an enforcer made of each step that is another kind of request. */
  requests: Map<number, Ruling>;
}

export function foldersOf(session: Node): Folders {
  return {
    root: session.get("root").string ?? DEFAULT_FOLDERS.root,
    home: session.get("home").string ?? DEFAULT_FOLDERS.home,
  };
}

/** Takes the steps of a session through a monitor. It adds what only a session has: answers, expectations and tokens. */
export class Simulation {
  readonly requests: Trace["requests"] = new Map();
  private readonly enforcers: StepEnforcer[];
  private readonly monitor: Monitor<StepCall>;
  private readonly tokens: Tokens;
  private readonly callsThatRan: StepCall[] = [];

  constructor(private readonly session: Session) {
    const { node, policy, opened, root } = session;
    this.enforcers = enforcersOf(opened, node, root);
    this.monitor = new Monitor(policy.compiled(), newState(root), this.enforcers);
    this.monitor.readers = this.monitor.readers.with(compileReaders(node.get("readers")));
    this.monitor.folders = foldersOf(node);
    this.tokens = new Tokens(node.get("token_lifetime"));
  }

  /** One call at a time, so that a long session need not be kept whole. */
  *calls(): Generator<CallTrace> {
    for (const [index, step] of this.session.node.get("steps").items().entries()) {
      this.monitor.readers = this.monitor.readers.with(compileReaders(step.get("readers")));
      this.tokens.now += Number(step.get("wait").value ?? 0);
      for (const { text } of step.get("prompt").strings()) this.monitor.prompt(index + 1, text);
      for (const enforcer of this.enforcers) {
        const ruling = enforcer.take(step, index + 1);
        if (ruling) this.requests.set(index + 1, ruling);
      }
      const call = this.callAt(step, index + 1);
      if (call) yield this.run(call);
    }
  }

  private callAt(node: Node, step: number): StepCall | undefined {
    const { policy, files } = this.session;
    const method = node.get("request").string;
    const server = node.get("server").string;
    const read = method === undefined || server === undefined ? undefined : toRef(server, method);
    const ref = refOf(node).string ?? read;
    if (ref === undefined) return undefined;
    const args = node.get("arguments").value;
    // A step marked `retry` counts as one only if the very same call has run, or the mark would exempt any call.
    const isRetry =
      node.get("retry").value === true &&
      this.callsThatRan.findLast((call) => call.ref === ref && isEqual(call.args, args));
    return {
      step,
      node,
      ref,
      args,
      result: node.get("result").value,
      resultSource: resultSourceOf(node.get("result"), files),
      agent: node.get("as").string,
      exempt: ref === read ? "read" : isRetry ? "retry" : undefined,
      isAction: policy.rules.byActions && isWrittenAsAction(ref, args),
      definitions: policy.target(ref).definitions,
      onlyAuthorizes: node.has("authorize"),
    };
  }

  private run(call: StepCall): CallTrace {
    const { monitor, tokens, session } = this;
    const { node, onlyAuthorizes } = call;
    const passes = ({ decision }: Verdict): boolean =>
      decision === "allow" || (decision === "ask" && node.get("approve").value !== false);

    const decided = monitor.decide(call);
    const { name, serverName } = decided.callee;
    const mayRun = passes(decided.verdict);
    const binding = mayRun && this.showsBinding(call) ? monitor.bindingOf(call, decided) : undefined;
    const token = mayRun && (onlyAuthorizes ? tokens.mint(call, name, binding) : tokens.present(call));
    const verdict = token ? withRulings(decided.verdict, [token]) : decided.verdict;
    const ran = (passes(verdict) || session.node.get("recorded").value === true) && !onlyAuthorizes;
    if (ran) this.callsThatRan.push(call);
    return {
      ...decided,
      ...(ran ? monitor.observe(call, decided.answers) : { result: monitor.labelOf(call), rises: [] }),
      node,
      target: { ...session.policy.target(call.ref), name, serverName },
      onlyAuthorizes,
      verdict,
      ran,
      binding: passes(verdict) ? binding : undefined,
      after: decided.context.label,
      expectation: judge(node.get("expect"), verdict),
    };
  }

  /** Where no policy knows of privilege, a binding is shown only if the step asks for a token. */
  private showsBinding({ node, exempt }: StepCall): boolean {
    const knowsPrivilege =
      this.monitor.policy.decides || this.enforcers.some((enforcer) => enforcer.privilegeOf !== undefined);
    return !exempt && (knowsPrivilege || node.has("token"));
  }
}

/** Runs a session, unless something blocks it. */
export function simulate(session: Session): Trace | undefined {
  if (session.blockers.length > 0) return undefined;
  const simulation = new Simulation(session);
  return { calls: [...simulation.calls()], requests: simulation.requests };
}
