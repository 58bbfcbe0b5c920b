import { quote } from "../../base/wording";
import { type Because, because } from "../../monitor/because";
import type { Call, ResolvedCall } from "../../monitor/call";
import type { Arrival, Context } from "../../monitor/context";
import type { Privilege, Ruling } from "../../monitor/enforcer";
import type { Integrity } from "../../monitor/label";
import { AGENT_PREFIX } from "../../monitor/tool-ref";
import type { Node } from "../../syntax/document/document";
import type { StepCall, StepEnforcer } from "../files/step";
import { writtenStrings } from "../flow/compile";
import type { AgentManifest } from "./manifest";

const MANIFEST = { id: "agents", title: "Manifest" };

type AgentReason =
  | "TAINTED_INTO_PRIVILEGED"
  | "AGENT_REVOKED"
  | "EDGE_NOT_IN_DAG"
  | "OUT_OF_SCOPE"
  | "SCOPE_NOT_CONSENTED"
  | "HOP_BUDGET_EXCEEDED";

function denial(reason: AgentReason, text: string, at?: Node, causes?: number[]): Ruling {
  return { by: MANIFEST, denial: reason, text, at, causes, recoverable: reason === "SCOPE_NOT_CONSENTED" };
}

/** agentic-auth's policy decision point, over one session: its checks in their order, and who is revoked. */
export class DecisionPoint implements StepEnforcer {
  private readonly manifests: ReadonlyMap<string, AgentManifest>;
  private readonly revoked = new Map<string, { step: number; at: Node }>();

  constructor(
    manifests: readonly AgentManifest[],
    private readonly root: string,
    private readonly consented: Node,
  ) {
    this.manifests = new Map(manifests.map((manifest) => [manifest.name, manifest]));
  }

  take(node: Node, step: number): undefined {
    const at = node.get("revoke");
    const agent = at.string?.slice(AGENT_PREFIX.length);
    if (agent !== undefined && !this.revoked.has(agent)) this.revoked.set(agent, { step, at });
  }

  rule(call: StepCall & ResolvedCall, contexts: readonly Context[]): Ruling | undefined {
    if (call.exempt === "read") return undefined;
    const { callee } = call;
    const { delegate } = callee;
    const path = contexts.map(({ agent = "" }) => agent);
    const whole = delegate === undefined ? path : [...path, delegate];
    const name = path.at(-1) ?? "";
    for (const agent of whole) {
      const revoked = this.revoked.get(agent);
      if (revoked)
        return denial(
          "AGENT_REVOKED",
          `Step ${revoked.step} revoked ${agent}${agent === whole.at(-1) || agent === name ? "" : `, through which ${name} acts`}.`,
          revoked.at,
          [revoked.step],
        );
    }

    const caller = this.manifests.get(name);
    if (path[0] !== this.root || !caller)
      return denial("EDGE_NOT_IN_DAG", `No delegation from ${this.root} to ${name} has run.`, call.node.get("as"));
    const acting = delegate === undefined ? caller : this.manifests.get(delegate);
    const declared =
      delegate === undefined
        ? caller.entriesFor(callee.ref)[0]
        : caller.edges.find((edge) => edge.delegate === delegate)?.node;
    if (!declared && delegate === undefined)
      return denial(
        "OUT_OF_SCOPE",
        `The manifest of ${name} does not declare ${callee.ref}.`,
        caller.spec.get("tools"),
      );
    if (!declared)
      return denial(
        "EDGE_NOT_IN_DAG",
        `${delegate} is not a downstream agent of ${name}.`,
        caller.spec.get("downstream_agents"),
      );
    if (!acting)
      return denial("EDGE_NOT_IN_DAG", `${delegate} has no manifest, so the edge to it is dropped.`, declared);

    const dataClass =
      call.node.get("data_class").string ??
      (delegate === undefined ? declared.get("data_classes").get(0).string : acting.classes[0]?.text) ??
      "";
    const budget = this.budgetOf(whole);
    const hop = path.length;
    const allowed = `${name} ${delegate === undefined ? `declares ${callee.name}` : `may delegate to ${delegate}`} for ${dataClass}, and this is hop ${hop} of ${quote(budget?.value)}.`;
    return (
      this.scope(acting, dataClass) ??
      (hop > Number(budget?.value)
        ? denial(
            "HOP_BUDGET_EXCEEDED",
            `This is hop ${hop} from ${this.root}, and a ${budget?.name} on the path is ${quote(budget?.value)}.`,
            budget,
          )
        : undefined) ??
      this.taint(caller, call, dataClass, contexts.at(-1)?.taintedBy) ?? { by: MANIFEST, text: allowed, at: declared }
    );
  }

  privilegeOf({ ref }: Call, { agent = "" }: Context): Privilege | undefined {
    const manifest = this.manifests.get(agent);
    if (!manifest) return undefined;
    const entry = manifest.privilegedEntry(ref);
    const bound = entry?.get("binding_params");
    const text = `The manifest of ${agent} ${entry ? "says" : "does not say"} that it is.`;
    return {
      privileged: entry !== undefined,
      why: because("policy", text, entry?.get("privileged") ?? manifest.entriesFor(ref)[0]),
      bindingParams: bound?.exists ? { at: bound, pointers: writtenStrings(bound) } : undefined,
    };
  }

  /** Whether the calling agent's manifest trusts the result of a call, and the line that says so. */
  integrityOf({ callee }: ResolvedCall, { agent = "" }: Context): [Integrity, Because] {
    const caller = this.manifests.get(agent);
    const trust = caller?.trustOf(callee.ref);
    if (trust) return ["trusted", because("policy", `The manifest of ${agent} trusts ${callee.ref}.`, trust)];
    const list = caller?.taintList("trusted_sources");
    return [
      "untrusted",
      list?.isList
        ? because("policy", `The trusted_sources of ${agent} do not match ${callee.ref}.`, list)
        : because("default", `${agent} has no trusted_sources, so it trusts only its downstream agents.`, caller?.spec),
    ];
  }

  private scope(acting: AgentManifest, dataClass: string): Ruling | undefined {
    const { consented } = this;
    if (!acting.declares(dataClass))
      return denial(
        consented.isList ? "OUT_OF_SCOPE" : "SCOPE_NOT_CONSENTED",
        `${acting.name} neither reads nor writes ${quote(dataClass)}.`,
        acting.spec.get("data_classes"),
      );
    return consented.isList && !consented.strings().some(({ text }) => text === dataClass)
      ? denial("SCOPE_NOT_CONSENTED", `The user has not consented to ${quote(dataClass)}, but can be asked.`, consented)
      : undefined;
  }

  /**
   * The line that sets the lowest hop limit along a chain of agents. The last agent delegates to nobody, so its own budget
   * counts only if it is the whole chain.
   */
  private budgetOf(path: string[]): Node | undefined {
    const limits = (path.length > 1 ? path.slice(0, -1) : path).flatMap((name, index) => {
      const manifest = this.manifests.get(name);
      const edges = manifest?.edges.filter(({ delegate }) => delegate === path[index + 1]) ?? [];
      return manifest ? [...edges.map(({ node }) => node.get("max_hop_depth")), manifest.spec.get("hop_budget")] : [];
    });
    return limits.sort((a, b) => Number(a.value) - Number(b.value))[0];
  }

  private taint(
    caller: AgentManifest,
    { callee }: ResolvedCall,
    dataClass: string,
    taintedBy?: Arrival,
  ): Ruling | undefined {
    const protection = taintedBy && caller.protectionOf(callee.ref, dataClass);
    if (!taintedBy || !protection) return undefined;
    const why = protection.name === "privileged" ? "is privileged" : `is protected by ${quote(protection.value)}`;
    const whose = taintedBy.agent === caller.name ? "" : `, called by ${taintedBy.agent}`;
    return denial(
      "TAINTED_INTO_PRIVILEGED",
      `Step ${taintedBy.step} (${taintedBy.name}${whose}) tainted ${caller.name}, and ${callee.name} ${why}.`,
      protection,
      [taintedBy.step],
    );
  }
}
