import type { Entry, Term } from "../lowering/terms";
import type { Heap } from "./heap";
import type { Modules } from "./modules";
import type { Frame, Observer } from "./observer";
import type { Arguments, List, ObjectValue, Place, Scope, Value } from "./values";

/** What the parts of the evaluator may ask of the whole. `Evaluator` says what each method does. */
export interface Evaluation {
  readonly modules: Modules;
  readonly heap: Heap;
  readonly observer: Observer;
  readonly totalSteps: number;
  evaluate(term: Term, scope: Scope): Value;
  initialize(at: Place, run: () => Value): Value;
  call(callee: Value, given?: Arguments, at?: Place): Value;
  callBuiltIn(receiver: Value, name: string, given: Arguments): Value | undefined;
  runBody(frame: Frame, scope: Scope): Value;
  onEach(value: Value, run: (option: Value) => Value): Value;
  list(terms: Term[], scope: Scope): List;
  fill(object: ObjectValue, entries: Entry[], scope: Scope): ObjectValue;
  index(owner: Value, key: Value): Value;
  store(owner: Value, key: Value, value: Value): void;
  spreadInto(object: ObjectValue, source: Value): void;
  assign(target: Term, value: Value, scope: Scope, declares?: "block" | "function"): Value;
  withDefault(value: Value, fallback: Term, scope: Scope): Value;
}
