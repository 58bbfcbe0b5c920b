import type { Readers } from "./readers";

/** Who can read a resource. `undefined` means that this is not known. */
export type Answer = "public" | string[] | undefined;

/** Checks what a look-up has returned. Anything but "public" or a list of strings counts as not known. */
export function asAnswer(answer: unknown): Answer {
  const isList = Array.isArray(answer) && answer.every((reader) => typeof reader === "string");
  return answer === "public" || isList ? answer : undefined;
}

/**
 * The readers that a decision needs from a slow look-up. The decision is tried with the answers so far, and notes the
 * resources that it lacked. Those are asked for, and it is tried again. The answers serve one decision, and are never
 * stored.
 */
export class Lookups {
  private readonly answers = new Map<string, Answer>();
  private readonly wanted = new Set<string>();

  get isLacking(): boolean {
    return this.wanted.size > 0;
  }

  /** Returns the table with these answers added for the resources that it does not cover. */
  behind(table: Readers): Readers {
    return table.orElse((resource) => {
      if (!this.answers.has(resource)) this.wanted.add(resource);
      return this.answers.get(resource);
    });
  }

  /** `ask` gives one answer for each resource, in order. */
  async askFor(ask: (resources: string[]) => Promise<Answer[]>): Promise<void> {
    const resources = [...this.wanted];
    this.wanted.clear();
    const answers = await ask(resources);
    for (const [index, resource] of resources.entries()) this.answers.set(resource, answers[index]);
  }
}
