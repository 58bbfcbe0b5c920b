import type { Span } from "../document/syntax";
import {
  type Adapter,
  allOfType,
  ancestorsOf,
  type Assignment,
  childrenOf,
  type Code,
  field,
  lastName,
  spanOfCode,
} from "./adapter";

export interface Variable {
  /** Every place that gives it a value, in order. */
  bindings: Assignment[];
  /** Whether something inside it is changed afterwards. */
  mutated: boolean;
}

const MUTATORS = /^(assign|update|setdefault|pop|append|extend|push|set|delete)$/;
const CALLS = ["call_expression", "call"];

/** The variables of one file, by scope. */
export class Variables {
  /** The values of those that are mutated. */
  readonly unsettled: Span[];
  private readonly declared = new Map<string, Variable>();

  constructor(
    root: Code,
    private readonly adapter: Adapter,
  ) {
    const bindings = adapter.bindings(root);
    for (const { name } of bindings.filter(({ declares }) => declares)) {
      // A function's name belongs to the scope around it.
      const scopes = this.scopesOf(name);
      const scope = scopes[0] && field(scopes[0], "name")?.id === name.id ? scopes[1] : scopes[0];
      this.declared.set(`${scope?.id} ${name.text}`, { bindings: [], mutated: false });
    }
    for (const binding of bindings) this.named(binding.name)?.bindings.push(binding);

    const assigned = allOfType(root, ...adapter.assignments)
      .flatMap((assignment) => field(assignment, "left") ?? [])
      .filter(({ text }) => /^\w+[.[]/.test(text));
    const passed = allOfType(root, ...CALLS)
      .filter((call) => MUTATORS.test(lastName(field(call, "function"))))
      .flatMap((call) =>
        [field(call, "function"), childrenOf(field(call, "arguments"))[0]].slice(
          0,
          lastName(field(call, "function")) === "assign" ? 2 : 1,
        ),
      );
    for (const changed of [...assigned, ...passed]) {
      const [owner] = allOfType(changed, "identifier");
      const variable = owner && this.named(owner);
      if (variable) variable.mutated = true;
    }
    this.unsettled = [...this.declared.values()]
      .filter(({ mutated }) => mutated)
      .flatMap((variable) => variable.bindings.flatMap(({ value }) => (value ? [spanOfCode(value)] : [])));
  }

  named(name: Code): Variable | undefined {
    const { text } = name;
    for (const { id } of this.scopesOf(name)) {
      const found = this.declared.get(`${id} ${text}`);
      if (found) return found;
    }
    return undefined;
  }

  /** The value of a variable that is given one, once. */
  constant(name: Code): Code | undefined {
    const [only, second] = this.named(name)?.bindings ?? [];
    return second || only?.partial ? undefined : only?.value;
  }

  private scopesOf(code: Code): Code[] {
    return ancestorsOf(code).filter(({ type }) => this.adapter.scopes.includes(type));
  }
}
