import type { Span } from "../../syntax/document/syntax";
import type { Closure, Place, Scope } from "./values";

export function scopeWithin(outer: Scope, born: number, kind: "function" | "block" = "block"): Scope {
  return { kind, members: new Map(), born, module: outer.module, outer, self: outer.self, owner: outer.owner };
}

/** Returns the nearest scope that has a variable, or else that of the file. */
export function scopeHolding(name: string, scope: Scope): Scope {
  let current = scope;
  while (current.outer && !current.members.has(name)) current = current.outer;
  return current;
}

/** Returns the scope of the function or the file that a block lies in. */
export function functionScopeOf(scope: Scope): Scope {
  return scope.kind === "block" && scope.outer ? functionScopeOf(scope.outer) : scope;
}

/** A nested function can use the variables around it, so the same arguments need not give the same result. */
export const isNested = ({ scope }: Closure): boolean => scope.kind !== "file";

export function placeOf({ start, end }: Span, { module }: Scope): Place {
  return { path: module.path, start, end };
}
