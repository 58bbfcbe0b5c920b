import type { Place } from "../base/place";
import type { Because } from "./because";
import type { Call, ResolvedCall } from "./call";
import type { Context } from "./context";
import type { Integrity } from "./label";
import type { Entry } from "./policy";

/** What another system makes of a call: its first denial, or why it has none. */
export interface Ruling {
  /** The system's name in JSON output, and as a heading. */
  by: { id: string; title: string };
  /** The code of its denial. */
  denial?: string;
  /** One sentence. */
  text: string;
  at?: Place;
  /** A safer way than the denied call, for the agent. */
  instead?: string;
  /** The earlier steps that are to blame. */
  causes?: number[];
  /**
   * The obligations that the system attaches to an allowed call, as codes and in words. A simulation only shows them.
   */
  obligations?: string[];
  notes?: Because[];
  /** Labelwright denies because it could not work out what the real system would answer. */
  undecided?: boolean;
  /** The user could lift this denial by consenting. */
  recoverable?: boolean;
  /** The system is asked only after all else has let the call through, so its denial is listed after the flow rules. */
  isFinal?: boolean;
}

export interface Privilege {
  privileged: boolean;
  why: Because;
  /** The arguments that a transaction token binds, if the enforcer chooses them. */
  bindingParams?: Entry["binding_params"];
}

/** A policy of another format, plugged into the monitor. `C` is what its client knows about a call. */
export interface Enforcer<C extends Call = Call> {
  /** `path` runs from the root's context down to the caller's. Returns nothing for a call that it never sees. */
  rule(call: C & ResolvedCall, path: readonly Context[]): Ruling | undefined;
  privilegeOf?(call: C & ResolvedCall, context: Context): Privilege | undefined;
  integrityOf?(call: C & ResolvedCall, context: Context): [Integrity, Because];
}
