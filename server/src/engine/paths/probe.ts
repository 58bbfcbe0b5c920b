import { Node } from "../document/node";
import type { Files } from "../files";
import { fill, placeholdersOf } from "../flow/arguments";
import type { Call } from "../flow/call";
import { decide, type Verdict } from "../flow/decide";
import { type Effect, effectOf } from "../flow/effect";
import { anonymousSource, type Label } from "../flow/label";
import type { Policy, Target } from "../flow/policy";
import { Readers } from "../flow/readers";
import { labelResult, type ResultLabel } from "../flow/result-label";
import { child, type Json, type JsonObject, setMember } from "../json";
import type { Member } from "./model";

/** One call, tried alone against a policy. A decision depends on the context only through its kind. */
export interface Probe extends Pick<Member, "step" | "readers"> {
  target: Target;
  effect: Effect;
  result: ResultLabel;
  /** The resource that the result is private to, or that the call writes to, if it is the same for every call. */
  fixedResource: { returns?: string; sends?: string };
  /** The kind of context that its result makes. */
  brings: number;
  /** By kind of context. */
  verdicts: Verdict[];
}

export const USER = "you";
const SECRET = "\0secret";
/** What a context can hold. Kinds of context are sums of these, and join by bitwise or. */
const UNTRUSTED = 1;
const LISTED_SOURCE = 2;
const UNRESOLVED_SOURCE = 4;

const CONTEXTS = Array.from({ length: 8 }, (_, kind): Label => ({
  integrity: kind & UNTRUSTED ? "untrusted" : "trusted",
  sources: [...(kind & LISTED_SOURCE ? [SECRET] : []), ...(kind & UNRESOLVED_SOURCE ? [anonymousSource(0)] : [])],
}));

function kindOf({ integrity, sources }: Label, readers: JsonObject): number {
  return sources.reduce(
    (kind, source) => kind | (Array.isArray(child(readers, source)) ? LISTED_SOURCE : UNRESOLVED_SOURCE),
    integrity === "untrusted" ? UNTRUSTED : 0,
  );
}

/** `inPublic` says whether the arguments choose a container that anyone can read. The worst is assumed of a fixed audience. */
export function probe(
  policy: Policy,
  files: Files,
  target: Target,
  args: JsonObject,
  inPublic: boolean,
  result?: JsonObject,
): Probe {
  const [returns, sends] = (["returns", "sends"] as const).map(
    (field) => policy.fieldFor(field, target.ref, args)?.get("resource").string,
  );
  const fixed = (template: string | undefined): string | undefined =>
    placeholdersOf(template ?? "").length === 0 ? template : undefined;
  const fixedResource = { returns: fixed(returns), sends: fixed(sends) };
  const [source, sink] = [fill(returns, args), fill(sends, args)];
  const readers: JsonObject = {};
  if (source !== undefined)
    setMember(readers, source, inPublic && !fixedResource.returns && !source.includes("#") ? "public" : [USER]);
  if (sink !== undefined && inPublic) setMember(readers, sink, fixedResource.sends ? [USER, "outsider"] : "public");

  const step = {
    call: target.ref,
    ...(Object.keys(args).length > 0 && { arguments: args }),
    ...(result && { result }),
  };
  const node = (value: Json): Node => new Node(policy.node.document, -1, value);
  const call: Call = {
    number: 1,
    step: node(step),
    target,
    args,
    result: node(step).get("result"),
    policy,
    readers: new Readers().with(node({ ...readers, [SECRET]: [USER] })),
    files,
  };
  const [effect, labelled] = [effectOf(call), labelResult(call)];
  return {
    target,
    step,
    readers,
    effect,
    fixedResource,
    result: labelled,
    brings: kindOf(labelled.label, readers),
    verdicts: CONTEXTS.map((context) => decide(call, context, effect)),
  };
}
