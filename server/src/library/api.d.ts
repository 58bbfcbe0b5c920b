/** The types of `labelwright/monitor`. The build ships this file as it is, and the compiler holds the code to it. */

/** A flow policy, with what it needs of its manifests. It is plain data, so it can be stored as JSON. */
export interface Policy {
  readonly format: "labelwright.compiled/1";
  /** Identifies the policy's data as written. It does not cover the manifests, and proves nothing about safety. */
  readonly digest?: string;
}

/** An error that keeps a policy from being enforced. Lines count from 1. */
export interface Finding {
  file: string;
  line: number;
  rule: string;
  message: string;
}

export class PolicyError extends Error {
  readonly findings: Finding[];
}

/** Reads a policy and its manifests. Rejects with a `PolicyError` if the policy has an error. */
export function loadPolicy(path: string): Promise<Policy>;

export interface Call {
  /** `mcp://SERVER/TOOL`, or `host://NAME` for a tool of the host's own. */
  call: string;
  arguments?: Record<string, unknown>;
}

export interface Verdict {
  decision: "allow" | "ask" | "deny";
  /** The codes of the checks that failed, such as `CONFIDENTIALITY_LEAK`. */
  reasons: string[];
  /** Why, in a sentence or two. It names no reader and quotes no result, so the model may be shown it. */
  explanation: string;
  /** What the call does that stops it, for a question's one line: "sends .env to evil.example". */
  risk?: string;
  /** A safer way, for the model, if one is known. */
  instead?: string;
  /** Present if the policy judges this call by its actions. */
  actions?: ActionVerdict[];
}

export interface ActionVerdict extends Pick<Verdict, "decision" | "reasons"> {
  /** Such as `host://read`. */
  action: string;
  /** Such as "reads src/index.ts". */
  does: string;
}

/** All that a monitor remembers. It is plain data, and holds the user's prompts and early results. */
export interface State {
  readonly format: "labelwright.state/1";
}

export type Readers = "public" | string[] | undefined;

export interface MonitorOptions {
  /**
   * Who can read a resource that the policy's `readers` does not cover. Any other answer, or a failure, means unknown.
   */
  lookup?: (resource: string) => Readers | Promise<Readers>;
  /** The folder under which a relative path lies. The default is the working directory. */
  root?: string;
  /** The folder that `~` stands for. The default is the user's home. */
  home?: string;
  /** The `state` of an earlier monitor, to go on from. */
  state?: State;
}

/** Decides the calls of one conversation. */
export class Monitor {
  constructor(policy: Policy, options?: MonitorOptions);
  /** A copy. It holds the results of the calls to `observe` that have settled. */
  readonly state: State;
  /** Takes note of what the user typed. Never give it text that a model or a tool wrote. */
  prompt(text: string): void;
  /** Changes nothing. It first waits for every earlier `observe`. */
  decide(call: Call): Promise<Verdict>;
  /** Takes note that a call is about to run. Until it is observed, it counts as having run without a result. */
  begin(call: Call): Promise<void>;
  /**
   * Takes note that a call ran, even if it failed. `result` is its `CallToolResult`, if there is one.
   * If the decision was `ask`, this proves the user's yes. If it rejects, the call counts as untrusted and private.
   */
  observe(call: Call & { result?: unknown }): Promise<void>;
}
