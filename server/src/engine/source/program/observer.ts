import type { Of } from "../lowering/terms";
import type { Arguments, Call, Closure, List, ObjectValue, Place, Scope, Value } from "./values";

/** A call of one of the project's functions that is being evaluated. */
export interface Frame {
  callee: Closure;
  /** Where it was called from. */
  at?: Place;
  given?: Arguments;
  /** The count of steps when it began. */
  began: number;
  results: Value[];
}

/** As in `meta[KEY] = label`. */
export interface MemberAssignment {
  target: Of<"member">;
  owner: Value;
  key: Value;
  value: Value;
}

/** What the finders of tools and of effects are told while code is evaluated. */
export interface Observer {
  /** A call leaves the project. A value that is returned becomes its result. */
  callsOut?(call: Call): Value | undefined;
  /** A function of the project is called. If a value is returned, it is the result, and the function is not entered. */
  callsIn?(callee: Closure, given: Arguments, at: Place): Value | undefined;
  /** A function that was entered has returned. */
  returns?(result: Value, frame: Frame): void;
  /** Whether a method of an object of unknown class should be looked for by its name. */
  looksForMethod?(name: string): boolean;
  creates?(value: ObjectValue | List | Closure): void;
  assigns?(assignment: MemberAssignment, scope: Scope): void;
  /** The code returns or throws if an unknown test holds. */
  leavesIf?(test: Value, at: Place): void;
}
