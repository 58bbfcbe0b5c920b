import isEqual from "fast-deep-equal";
import { unique } from "../../base/collections";
import { child, type Json, parsePointer, toPointer, valueAt } from "../../base/json";
import type { Place } from "../../base/place";
import { count, quote, series } from "../../base/wording";
import type { StepCall } from "../../formats/files/step";
import { bind, type Binding } from "../../monitor/binding";
import type { Ruling } from "../../monitor/enforcer";
import type { Node } from "../../syntax/document/document";

type TokenReason = "TXN_MISSING" | "TXN_EXPIRED" | "TXN_TARGET_MISMATCH" | "TXN_PARAMS_MISMATCH" | "TXN_REPLAY";

const BY_TOKEN = { by: { id: "token", title: "Token" }, isFinal: true };
const DEFAULT_LIFETIME = 30;

interface Token {
  call: StepCall;
  binding: Binding;
  mintedAt: number;
  usedIn?: number;
}

/** The innermost values that differ, each as a clause. */
function differences(was: Json | undefined, now: Json | undefined, pointer: string): string[] {
  if (isEqual(was, now)) return [];
  if (was && now && typeof was === "object" && typeof now === "object" && Array.isArray(was) === Array.isArray(now)) {
    return unique([...Object.keys(was), ...Object.keys(now)]).flatMap((name) => {
      const key = Array.isArray(was) ? Number(name) : name;
      return differences(child(was, key), child(now, key), pointer + toPointer([name]));
    });
  }
  const [from, to] = [was, now].map((value) => (value === undefined ? "absent" : quote(value)));
  // Long values are cut short for display, and two that differ only at the end would then look the same.
  return [from === to ? `${pointer} has another ending` : `${pointer} is ${to} instead of ${from}`];
}

function explainMismatch({ call: first, binding }: Token, args: Json): string {
  const bound = binding.pointers?.pointers.map(({ value }) => value);
  const changes = (bound ?? [""]).flatMap((pointer) => {
    const [was, now] = [first.args ?? {}, args].map((all) => valueAt(all, parsePointer(pointer)));
    return differences(was, now, pointer);
  });
  const what = changes.length > 0 ? series(unique(changes), "and", 3) : "something there differs";
  return `binds ${bound ? series(bound) : "every argument"} as in step ${first.step}, but ${what}`;
}

/** The transaction tokens of one session, and its clock. */
export class Tokens {
  /** Seconds since the session began. */
  now = 0;
  private readonly minted = new Map<string, Token>();

  constructor(private readonly lifetime: Node) {}

  /** For an `authorize` step whose call would run. `binding` is absent unless the tool is privileged. */
  mint(call: StepCall, tool: string, binding: Binding | undefined): Ruling | undefined {
    const name = call.node.get("token").string;
    if (name === undefined) return undefined;
    const say = (text: string): Ruling => ({ ...BY_TOKEN, text });
    if (!binding) return say(`No token is minted, because ${tool} is not privileged.`);
    if (!binding.hash) return say("No token is minted, because the arguments have no dependable canonical form.");
    this.minted.set(name, { call, binding, mintedAt: this.now });
    return say(`The token ${quote(name)} is minted, for one use within ${count(this.seconds, "second")}.`);
  }

  /** For a call that would otherwise run. A token that is refused is not spent. */
  present({ node, step, ref, args }: StepCall): Ruling | undefined {
    const at = node.get("token");
    if (at.string === undefined) return undefined;
    const name = `The token ${quote(at.string)}`;
    const token = this.minted.get(at.string);
    if (!token) return { ...BY_TOKEN, denial: "TXN_MISSING", text: `${name} was never minted.`, at };

    const { call: first, binding, usedIn } = token;
    const refuse = (denial: TokenReason, text: string, line: Place = at, cause = first.step): Ruling => ({
      ...BY_TOKEN,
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
    if (first.ref !== ref) return refuse("TXN_TARGET_MISMATCH", `was minted for ${first.ref}`);
    if (bind(ref, args ?? {}, binding.pointers).hash !== binding.hash)
      return refuse("TXN_PARAMS_MISMATCH", explainMismatch(token, args ?? {}), binding.pointers?.at);
    if (usedIn !== undefined) return refuse("TXN_REPLAY", `was used in step ${usedIn}`, at, usedIn);
    token.usedIn = step;
    return { ...BY_TOKEN, text: `${name} fits this call, and is now spent.` };
  }

  private get seconds(): number {
    return typeof this.lifetime.value === "number" ? this.lifetime.value : DEFAULT_LIFETIME;
  }
}
