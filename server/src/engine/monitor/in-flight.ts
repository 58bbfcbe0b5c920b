import { absorb, type Context } from "./context";
import { anonymousSource, type Label } from "./label";
import { type Mark, type Memory, NO_MEMORY, withAnswers, withMarks } from "./memory";

/**
 * A call's result can reach the model before the monitor hears of it. So from the moment at which a call may run, the
 * strictest label that its result could have is held beside the context, until the real label replaces it.
 */

/** What a call brings into a conversation. */
export interface Footprint {
  label: Label;
  marks?: Mark[];
}

/** A call that may have run, and whose result has not come. */
export interface Held {
  step: number;
  name: string;
  label: Label;
  /** Matches the call to its result, when that comes. */
  identity: string;
  /** What the user will have said yes to, if it turns out to have run. */
  answers?: string[];
}

export interface Progress {
  /** The context without the labels of the `held` calls. */
  context: Context;
  held: Held[];
  memory?: Memory;
}

/** Once this many later calls are held, a result is taken to be lost, and its held label joins the context for good. */
const MOST_HELD = 64;

export function withLabels(context: Context, calls: readonly Pick<Held, "step" | "name" | "label">[]): Context {
  if (calls.length === 0) return context;
  const copy = { ...context, arrivals: [...context.arrivals] };
  for (const { step, name, label } of calls) absorb(copy, label, { step, name });
  return copy;
}

/** The footprint of text that reached the model without the monitor seeing it: untrusted and private. */
export function unseenFootprint(step: number, name: string): Footprint {
  return {
    label: { integrity: "untrusted", sources: [anonymousSource(step)] },
    marks: [{ is: "outside text", key: anonymousSource(step), name }],
  };
}

export function afterStart(
  { context, held, memory = NO_MEMORY }: Progress,
  call: Omit<Held, "label">,
  { label, marks = [] }: Footprint,
): Progress {
  const all = [...held, { ...call, label }];
  return {
    context: withLabels(context, all.slice(0, -MOST_HELD)),
    held: all.slice(-MOST_HELD),
    memory: withMarks(memory, marks, call.step),
  };
}

/** `answers` are the digests of the user's yes, which the call has proved by running. */
export function afterResult(
  { context, held, memory = NO_MEMORY }: Progress,
  { step, name, answers = [] }: Pick<Held, "step" | "name" | "answers">,
  { label, marks = [] }: Footprint,
): Progress {
  return {
    context: withLabels(context, [{ step, name, label }]),
    held: held.filter((call) => call.step !== step),
    memory: withAnswers(withMarks(memory, marks, step), answers),
  };
}
