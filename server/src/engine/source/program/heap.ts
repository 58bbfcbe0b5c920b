import { LimitReached, LIMITS } from "./limits";
import { ABSENT, either, type Holder, type List, type ObjectValue, type Value } from "./values";

/** For each thing that a branch assigned to, a value of each member: the one before the branch, or the one after it. */
export type Changes = Map<Holder, Map<string, Value | undefined>>;

/**
 * Objects, lists and variables, and the changes to them. When a condition is unknown, each branch is tried and undone,
 * and what they assigned is merged: after `if (flag) a = 1; else a = 2`, `a` is a choice of 1 and 2.
 */
export class Heap {
  /** Things that were born before this time are changed only if some unknown condition holds. */
  private uncertainBefore = 0;
  private branchStart = 0;
  private before?: Changes;

  constructor(protected clock = 1) {}

  get now(): number {
    return this.clock;
  }

  object(members: Iterable<[string, Value]> = [], more?: Partial<ObjectValue>): ObjectValue {
    return { kind: "object", members: new Map(members), born: this.clock, ...more };
  }

  list(items: Value[], { exact = true, tuple }: Partial<Pick<List, "exact" | "tuple">> = {}): List {
    if (items.length > LIMITS.length) throw new LimitReached();
    return { kind: "list", items, exact, tuple, born: this.clock };
  }

  tuple(items: Value[]): List {
    return this.list(items, { tuple: true });
  }

  append(list: List, items: Value[], { exact = true } = {}): void {
    if (list.items.length + items.length > LIMITS.length) throw new LimitReached();
    list.items = list.items.concat(items);
    list.exact &&= exact && list.born >= this.uncertainBefore;
  }

  write(holder: Holder, key: string, value: Value): void {
    if (this.before && holder.born < this.branchStart) {
      const saved = this.before.get(holder) ?? new Map<string, Value | undefined>();
      if (!saved.has(key)) this.before.set(holder, saved.set(key, holder.members.get(key)));
    }
    holder.members.set(key, value);
  }

  /** Runs code that may or may not run, undoes its assignments, and returns them. */
  attempt(run: () => void): Changes {
    const changes: Changes = new Map();
    this.within(changes, ++this.clock, () => {
      try {
        run();
      } finally {
        for (const [{ members }, saved] of changes)
          for (const [key, old] of saved) {
            saved.set(key, members.get(key));
            if (old) members.set(key, old);
            else members.delete(key);
          }
      }
    });
    return changes;
  }

  /** Applies the changes of several attempts, of which exactly one really happens. */
  merge(attempts: Changes[]): void {
    const merged: [Holder, string, Value][] = [];
    for (const changes of attempts)
      for (const [holder, assigned] of changes)
        for (const key of assigned.keys()) {
          // A variable that a branch does not create cannot be read after it, but an object's member can be absent.
          const old = holder.members.get(key) ?? (holder.kind === "object" ? ABSENT : undefined);
          merged.push([holder, key, either(attempts.flatMap((other) => other.get(holder)?.get(key) ?? old ?? []))]);
        }
    for (const [holder, key, value] of merged) this.write(holder, key, value);
  }

  /** Runs code that happens whatever branch asked for it, such as the initializer of a constant. */
  certainly<T>(run: () => T): T {
    return this.within(undefined, 0, run);
  }

  /** Runs one pass of a loop. */
  pass<T>(run: () => T): T {
    const { uncertainBefore } = this;
    const result = run();
    this.uncertainBefore = uncertainBefore;
    return result;
  }

  /** Notes that the rest of this pass may be skipped, as after `if (unknown) continue`. */
  maySkipRest(): void {
    this.uncertainBefore = ++this.clock;
  }

  private within<T>(changes: Changes | undefined, start: number, run: () => T): T {
    const { before, branchStart, uncertainBefore } = this;
    this.before = changes;
    this.branchStart = start;
    this.uncertainBefore = start;
    try {
      return run();
    } finally {
      this.before = before;
      this.branchStart = branchStart;
      this.uncertainBefore = uncertainBefore;
    }
  }
}
