import { BOTTOM, join, type Label } from "./label";

/** The call that brought something into a context. */
export interface Arrival {
  step: number;
  /** The tool or agent that was called. */
  name: string;
  /** Who called it, if the session has agents. */
  agent?: string;
}

/** How one call raised one context. */
export interface Rise {
  context: Context;
  before: Label;
  after: Label;
}

/** What one model has seen. A session has one context, and one more for each delegation. */
export class Context {
  label: Label;
  taintedBy?: Arrival;
  readonly broughtBy: Map<string, Arrival>;
  /** From the root down to this one. */
  readonly path: readonly Context[];

  /** A delegate starts with what its delegator has seen so far. */
  constructor(
    readonly agent?: string,
    delegator?: Context,
  ) {
    this.label = delegator?.label ?? BOTTOM;
    this.taintedBy = delegator?.taintedBy;
    this.broughtBy = new Map(delegator?.broughtBy);
    this.path = [...(delegator?.path ?? []), this];
  }

  /** Joins a result's label here and in every ancestor, since a delegate answers to them. */
  absorb(label: Label, arrival: Arrival): Rise[] {
    return this.path.flatMap((context) => {
      const before = context.label;
      context.label = join(before, label);
      if (context.label.integrity !== before.integrity) context.taintedBy = arrival;
      for (const source of context.label.sources.slice(before.sources.length)) context.broughtBy.set(source, arrival);
      return context.label === before ? [] : [{ context, before, after: context.label }];
    });
  }
}
