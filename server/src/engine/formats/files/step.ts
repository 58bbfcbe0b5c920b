import type { Tool } from "../../mcp/definitions/tool";
import type { Call } from "../../monitor/call";
import type { Enforcer, Ruling } from "../../monitor/enforcer";
import type { Node } from "../../syntax/document/document";

/** A call that is a step of a session. */
export interface StepCall extends Call {
  node: Node;
  /** The tool's definitions in the flow policy's manifests. */
  definitions: readonly Tool[];
  /** True for an `authorize` step, whose call is decided but not run. */
  onlyAuthorizes: boolean;
}

/** An enforcer that also follows the steps of a session that are not calls. */
export interface StepEnforcer extends Enforcer<StepCall> {
  /** Sees each step before its call, if it has one, is decided. It may rule on a step that is no call. */
  take(step: Node, number: number): Ruling | undefined;
}

/** The `call` or `authorize` of a step, whichever it has. */
export function refOf(step: Node): Node {
  return step.get(step.has("authorize") ? "authorize" : "call");
}
