import { nameIn } from "../lowering/terms";
import type { Frame } from "../program/observer";
import type { Evaluator } from "../program/evaluator";
import type { Origin, Place } from "../program/values";
import type { LabelSite, Step } from "./summary";

/** Remembers how the handler came to each member of a label, while the calls are still on the stack. */
export class Sites {
  private readonly known = new WeakMap<Origin, LabelSite>();

  constructor(private readonly evaluator: Evaluator) {}

  /** A constant's members are not noted, since a finding belongs where the handler chose that constant. */
  note(origin: Origin): void {
    if (!this.evaluator.isInitializing && !this.known.has(origin)) this.known.set(origin, this.siteAt(origin.value));
  }

  of(origin: Origin | undefined): LabelSite | undefined {
    return origin && this.known.get(origin);
  }

  /** If the expression only names a parameter, the caller decides it, and so the site is the argument. */
  private siteAt(written: Place): LabelSite {
    const frames = [...this.evaluator.calls.stack];
    let at = written;
    for (let next = this.argumentFor(at, frames.at(-1)); next; next = this.argumentFor(at, frames.at(-1))) {
      at = next;
      frames.pop();
    }
    return { at, chain: frames.flatMap((frame) => this.stepInto(frame)) };
  }

  private argumentFor(at: Place, frame: Frame | undefined): Place | undefined {
    const code = this.codeAt(at);
    const index = frame?.callee.term.parameters.findIndex(({ target }) => nameIn(target) === code) ?? -1;
    if (index < 0) return undefined;
    return frame?.given?.keywordObject?.origins?.get(code)?.value ?? frame?.given?.places?.[index];
  }

  private stepInto({ callee, at }: Frame): Step[] {
    if (!at) return [];
    const name = nameIn(callee.term.name) ?? /(\w+)\s*\(/.exec(this.codeAt(at))?.[1];
    return name ? [{ ...at, message: `calls ${name}` }] : [];
  }

  private codeAt({ path, start, end }: Place): string {
    return this.evaluator.modules.textOf(path).slice(start, Math.min(end, start + 200));
  }
}
