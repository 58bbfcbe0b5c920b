import { ALWAYS, type Condition, NEVER } from "../program/conditions";
import { Heap } from "../program/heap";
import { ABSENT, type Holder, type List, type Value } from "../program/values";
import { choose, SKIPPED } from "./guarded";

/** A heap that undoes no branch. What is assigned on a path holds on that path, and the old value holds elsewhere. */
export class PathHeap extends Heap {
  private current: Condition = ALWAYS;
  /** The path at each tick of the clock, and so the path on which each thing was made. */
  private readonly paths = new Map<number, Condition>();

  /** The condition under which the code that is being evaluated runs. */
  get path(): Condition {
    return this.current;
  }

  set path(path: Condition) {
    if (path === this.current) return;
    this.current = path;
    this.paths.set(++this.clock, path);
  }

  override write(holder: Holder, key: string, value: Value): void {
    if (this.path === NEVER) return;
    // A variable cannot be read on a path that does not create it, but an object's member can be absent.
    const old = holder.members.get(key) ?? (holder.kind === "object" ? ABSENT : undefined);
    super.write(holder, key, !old || this.existsOnlyHere(holder) ? value : choose(this.path, value, old));
  }

  override append(list: List, items: Value[], { exact = true } = {}): void {
    if (this.path === NEVER) return;
    const isCertain = this.existsOnlyHere(list);
    super.append(list, isCertain ? items : items.map((item) => choose(this.path, item, SKIPPED)), {
      exact: exact && isCertain,
    });
  }

  override attempt(run: () => void): ReturnType<Heap["attempt"]> {
    this.paths.clear();
    this.current = ALWAYS;
    return super.attempt(run);
  }

  private existsOnlyHere({ born }: { born: number }): boolean {
    return (this.paths.get(born) ?? ALWAYS) === this.path;
  }
}
