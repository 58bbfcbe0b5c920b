import { homedir } from "node:os";
import { dirname, resolve } from "node:path";
import { canonicalText, shortDigestOf } from "../engine/base/hash";
import { isObject, type Json } from "../engine/base/json";
import { quote } from "../engine/base/wording";
import { type Call, calleeOf } from "../engine/monitor/call";
import type { Decided } from "../engine/monitor/decide";
import { fromStored, type Stored, toStored } from "../engine/monitor/dialect";
import { explainDecision } from "../engine/monitor/explain";
import { unseenFootprint } from "../engine/monitor/in-flight";
import { asAnswer, Lookups } from "../engine/monitor/lookups";
import { Monitor as EngineMonitor, newState } from "../engine/monitor/monitor";
import type { CompiledPolicy } from "../engine/monitor/policy";
import { HOST_PREFIX, parseRef } from "../engine/monitor/tool-ref";
import { attach } from "../guard/protection";
import { realPath } from "../guard/real-paths";
import { filesOfPolicy, loadPolicyFile } from "../workspace/load-policy";
import { Workspace } from "../workspace/workspace";
import type * as Api from "./api";
import { restored, type SavedState, STATE_FORMAT } from "./state";

/** `labelwright/monitor`: the simulator's monitor, for gateways and agent frameworks. api.d.ts documents it. */

export { PolicyError } from "../workspace/load-policy";

const POLICY_FORMAT = "labelwright.compiled/1";
/** The questions of this many decisions are kept, in case their calls are observed later. */
const MOST_DECIDED = 256;

type LoadedPolicy = Api.Policy & Stored<CompiledPolicy> & { files?: string[] };
type NamedCall = Pick<Call, "ref" | "args">;

/** The value as it would be on the wire, without what JSON cannot hold. */
function asJson(value: unknown): Json | undefined {
  return value === undefined ? undefined : (JSON.parse(JSON.stringify(value)) as Json);
}

export const loadPolicy: typeof Api.loadPolicy = (path) =>
  new Promise((settle) => {
    const workspace = new Workspace([dirname(resolve(path))]);
    const policy = loadPolicyFile(path, workspace);
    const about = { format: POLICY_FORMAT, digest: policy.snapshot()?.digest, files: filesOfPolicy(policy, workspace) };
    settle(asJson({ ...about, ...toStored(policy.compiled()) }) as unknown as LoadedPolicy);
  });

/**
 * Other libraries' names for a call's arguments. A call that uses one is refused, or it would be judged as having none.
 */
const MISNAMED_ARGUMENTS = ["args", "input", "params", "parameters", "tool_input"];

/** Throws for a malformed call. No entry of the policy would match it, so it could otherwise be allowed by mistake. */
function checkedCall({ call: ref, arguments: given, ...others }: Api.Call): NamedCall {
  if (typeof ref !== "string" || !(parseRef(ref) ?? ref.startsWith(HOST_PREFIX)))
    throw new TypeError(`A call is named mcp://SERVER/TOOL or host://NAME, and this one is ${quote(ref)}.`);
  const misnamed = given === undefined && MISNAMED_ARGUMENTS.find((name) => name in others);
  if (misnamed) throw new TypeError(`The arguments of ${ref} belong under "arguments", not ${quote(misnamed)}.`);
  const args = asJson(given ?? undefined);
  if (args !== undefined && !isObject(args)) throw new TypeError(`The arguments of ${ref} are not an object.`);
  return { ref, args };
}

const identityOf = ({ ref, args = {} }: NamedCall): string => shortDigestOf([ref, canonicalText(args) ?? args]);

function verdictOf(decided: Decided): Api.Verdict {
  const { risk, instead } = decided;
  const actions = decided.actions?.map(({ action, does, decision, reasons }) => ({ action, does, decision, reasons }));
  return {
    decision: decided.verdict.decision,
    reasons: decided.verdict.failures.map(({ reason }) => reason),
    explanation: explainDecision(decided, { namesPeople: false }),
    ...(risk !== undefined && { risk }),
    ...(instead !== undefined && { instead }),
    ...(actions && { actions }),
  };
}

export class Monitor implements Api.Monitor {
  readonly #monitor: EngineMonitor;
  readonly #state: SavedState;
  readonly #lookup: Api.MonitorOptions["lookup"];
  /**
   * What the user was asked about each call. It cannot be worked out again in `observe`, when the context may have
   * changed.
   */
  readonly #questions = new Map<string, string[]>();
  /** Calls take turns, so that no decision overtakes a result whose readers are still being looked up. */
  #turn: Promise<unknown> = Promise.resolve();

  constructor(policy: Api.Policy, { lookup, root = process.cwd(), home = homedir(), state }: Api.MonitorOptions = {}) {
    if (policy?.format !== POLICY_FORMAT)
      throw new TypeError("A monitor needs the policy that `await loadPolicy(path)` gives.");
    const loaded = policy as LoadedPolicy;
    this.#state = state === undefined ? { format: STATE_FORMAT, steps: 0, ...newState() } : restored(state);
    this.#monitor = new EngineMonitor(fromStored(loaded), this.#state);
    attach(
      this.#monitor,
      { root: realPath(resolve(root)), home: realPath(resolve(home)) },
      { policyFiles: loaded.files ?? [] },
    );
    this.#lookup = lookup;
  }

  get state(): Api.State {
    return structuredClone(this.#state);
  }

  prompt(text: string): void {
    if (typeof text !== "string") throw new TypeError("A prompt is the text that the user typed.");
    this.#monitor.prompt(++this.#state.steps, text);
  }

  async decide(given: Api.Call): Promise<Api.Verdict> {
    const call = { ...checkedCall(given), step: this.#state.steps + 1 };
    const decided = await this.#inTurn(() => this.#monitor.decide(call));
    const identity = identityOf(call);
    this.#questions.delete(identity);
    this.#questions.set(identity, decided.answers ?? []);
    const [oldest = ""] = this.#questions.keys();
    if (this.#questions.size > MOST_DECIDED) this.#questions.delete(oldest);
    return verdictOf(decided);
  }

  async begin(given: Api.Call): Promise<void> {
    const step = ++this.#state.steps;
    await this.#counting(step, async () => {
      const call = { ...checkedCall(given), step };
      const identity = identityOf(call);
      const { name } = calleeOf(call.ref, this.#monitor.policy);
      await this.#inTurn(
        () => ({ answers: this.#answersTo(call), footprint: this.#monitor.labelOf(call) }),
        ({ answers, footprint }) => this.#monitor.hold({ step, name, identity, answers }, footprint),
      );
    });
  }

  async observe(given: Api.Call & { result?: unknown }): Promise<void> {
    const step = ++this.#state.steps;
    await this.#counting(step, async () => {
      const named = checkedCall(given);
      const identity = identityOf(named);
      const call = { ...named, result: asJson(given.result), step };
      await this.#inTurn(
        () => {
          const held = this.#state.held?.find((each) => each.identity === identity);
          call.step = held?.step ?? step;
          this.#monitor.labelOf(call);
          return held ? held.answers : this.#answersTo(call);
        },
        (answers) => this.#monitor.observe(call, answers),
      );
    });
  }

  /** A call that was decided in another process is decided again, to learn what the user was asked. */
  #answersTo(call: Call): string[] | undefined {
    return this.#questions.get(identityOf(call)) ?? this.#monitor.decide(call).answers;
  }

  /** Runs `work`. If that throws, the call has still run, so its unknown result counts as untrusted and private. */
  async #counting(step: number, work: () => Promise<void>): Promise<void> {
    try {
      await work();
    } catch (error) {
      const name = "a call that could not be read";
      this.#monitor.hold({ step, name, identity: "" }, unseenFootprint(step, name));
      throw error;
    }
  }

  /** Tries `look` until the readers that it needs have been looked up, and gives what it found to `act`. */
  #inTurn<Found>(look: () => Found, act?: (found: Found) => unknown): Promise<Found> {
    const monitor = this.#monitor;
    const lookup = this.#lookup;
    const ask = (resource: string): Promise<Api.Readers> =>
      new Promise((settle) => settle(lookup?.(resource))).then(asAnswer, () => undefined);
    const done = this.#turn.then(async () => {
      const table = monitor.readers;
      const lookups = new Lookups();
      try {
        for (;;) {
          if (lookup) monitor.readers = lookups.behind(table);
          const found = look();
          if (!lookups.isLacking) {
            act?.(found);
            return found;
          }
          await lookups.askFor((resources) => Promise.all(resources.map(ask)));
        }
      } finally {
        monitor.readers = table;
      }
    });
    this.#turn = done.catch(() => undefined);
    return done;
  }
}
