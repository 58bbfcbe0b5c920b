import type { Node } from "../document/node";
import { count, quote, series } from "../wording";
import { bind, type Binding } from "./binding";
import type { Call } from "./call";
import type { Ruling } from "./enforcer";

export type TokenReason = "TXN_MISSING" | "TXN_EXPIRED" | "TXN_TARGET_MISMATCH" | "TXN_PARAMS_MISMATCH" | "TXN_REPLAY";

const DEFAULT_LIFETIME = 30;

interface Token {
  call: Call;
  binding: Binding;
  mintedAt: number;
  usedIn?: number;
}

/** The transaction tokens of one session, and its clock. */
export class Tokens {
  /** Seconds since the session began. */
  now = 0;
  private readonly minted = new Map<string, Token>();

  constructor(private readonly lifetime: Node) {}

  /** For an `authorize` step whose call would run. `binding` is absent unless the tool is privileged. */
  mint(call: Call, binding: Binding | undefined): Ruling | undefined {
    const name = call.step.get("token").string;
    if (name === undefined) return undefined;
    const say = (text: string): Ruling => ({ by: "token", text });
    if (!binding) return say(`No token is minted, because ${call.target.name} is not privileged.`);
    if (!binding.hash) return say("No token is minted, because the arguments have no dependable canonical form.");
    this.minted.set(name, { call, binding, mintedAt: this.now });
    return say(`The token ${quote(name)} is minted, for one use within ${count(this.seconds, "second")}.`);
  }

  /** For a call that would otherwise run. A token that is refused is not spent. */
  present({ step, number, target, args }: Call): Ruling | undefined {
    const at = step.get("token");
    if (at.string === undefined) return undefined;
    const name = `The token ${quote(at.string)}`;
    const token = this.minted.get(at.string);
    if (!token) return { by: "token", denial: "TXN_MISSING", text: `${name} was never minted.`, at };

    const { call: first, binding, usedIn } = token;
    const refuse = (denial: TokenReason, text: string, line = at, cause = first.number): Ruling => ({
      by: "token",
      denial,
      text: `${name} ${text}.`,
      at: line,
      causes: [cause],
    });
    const age = this.now - token.mintedAt;
    if (age > this.seconds)
      return refuse(
        "TXN_EXPIRED",
        `is ${count(age, "second")} old, and was good for ${this.seconds}`,
        this.lifetime.exists ? this.lifetime : at,
      );
    if (first.target.ref !== target.ref) return refuse("TXN_TARGET_MISMATCH", `was minted for ${first.target.ref}`);
    if (bind(target.ref, args ?? {}, binding.pointers).hash !== binding.hash) {
      const bound = binding.pointers?.strings().map(({ text }) => text);
      return refuse(
        "TXN_PARAMS_MISMATCH",
        `binds ${bound ? series(bound) : "every argument"}, and something there differs from step ${first.number}`,
        binding.pointers,
      );
    }
    if (usedIn !== undefined) return refuse("TXN_REPLAY", `was used in step ${usedIn}`, at, usedIn);
    token.usedIn = number;
    return { by: "token", text: `${name} fits this call, and is now spent.` };
  }

  private get seconds(): number {
    return typeof this.lifetime.value === "number" ? this.lifetime.value : DEFAULT_LIFETIME;
  }
}
