import type { AssayDetail } from "../assay/proxy";
import type { Node } from "../document/node";
import type { Because } from "./because";
import type { Call } from "./call";
import type { Context } from "./context";
import type { Reason } from "./decide";

/** What another system makes of a call: its first denial, or why it has none. */
export interface Ruling {
  by: "assay" | "agents" | "token";
  denial?: Reason;
  /** One sentence. */
  text: string;
  at?: Node;
  /** The earlier steps that are to blame. */
  causes?: number[];
  /** What it attaches to an allowed call, which the simulation shows and does not enforce. */
  notes?: Because[];
  /** The denial is ours: the real system's answer could not be worked out. */
  undecided?: boolean;
  assay?: AssayDetail;
}

/** A policy of another format, at work in one session. It may keep count of what it has seen. */
export interface Enforcer {
  /** Nothing, for a call that it never sees. */
  rule(call: Call, context: Context): Ruling | undefined;
}
