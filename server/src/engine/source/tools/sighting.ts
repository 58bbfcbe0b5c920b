import { encloses } from "../../syntax/document/syntax";
import type { Evaluator } from "../program/evaluator";
import type { Arguments, Closure, ObjectValue, Place, Scalar, Value } from "../program/values";

/** How sure it is that a tool is served as it was seen. A later one in this list is surer. */
export const CERTAINTIES = ["described", "shaped", "registered"] as const;

/** A place in a declaration where hints can be added, and how they are written there. */
export interface HintSlot {
  /**
   * "members" is an object or a list of keywords, "options" the arguments of a Go function, and "argument" the handler
   * that the hints go before. A "bare" decorator or attribute has no brackets yet.
   */
  kind: "members" | "options" | "argument" | "bare";
  at: Place;
  /** True if it serves one tool only, although it lies outside that tool's declaration. */
  isOwn?: boolean;
}

/** One form that a tool takes on its way from the declaration to the SDK. Most tools are seen several times. */
export interface Sighting {
  /** Its members have the protocol's names. */
  definition: ObjectValue;
  certainty: (typeof CERTAINTIES)[number];
  /** Where it was made, and then the calls that led there. */
  places: Place[];
  /** The functions that may run when it is called, those nearest to the declaration first. */
  handlers: Closure[];
  /** The program's own object that it was read from. */
  object?: ObjectValue;
  slot?: HintSlot;
  /** The server that it is added to. */
  server?: Value;
}

export const isWithin = (inner: Place | undefined, outer: Place | undefined): boolean =>
  inner !== undefined && inner.path === outer?.path && encloses(outer, inner);

export function nameOf({ definition }: Sighting): (Scalar & { value: string }) | undefined {
  const name = definition.members.get("name");
  return name?.kind === "scalar" && typeof name.value === "string" ? (name as Scalar & { value: string }) : undefined;
}

export function functionsIn(values: Iterable<Value | undefined>): Closure[] {
  const found: Closure[] = [];
  for (const value of values)
    if (value?.kind === "function") found.push(value);
    else if (value?.kind === "choice") found.push(...functionsIn(value.options));
  return found;
}

/** Returns a place, and then those of the calls that are being evaluated, innermost first. */
export function placesFrom(at: Place | undefined, { calls }: Evaluator): Place[] {
  return [at, ...calls.stack.map((frame) => frame.at).reverse()].filter((place) => place !== undefined);
}

/** Sets a member of a definition to one of a call's positional arguments. */
export function takeArgument(definition: ObjectValue, key: string, { args, places }: Arguments, index: number): void {
  const value = args[index];
  const place = places?.[index];
  if (!value) return;
  definition.members.set(key, value);
  if (place) (definition.origins ??= new Map()).set(key, { value: place });
}
