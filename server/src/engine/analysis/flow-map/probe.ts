import { once } from "../../base/collections";
import type { JsonObject } from "../../base/json";
import type { FlowPolicy, Target } from "../../formats/flow/policy";
import { DECISIONS, type Verdict } from "../../monitor/decide";
import type { Effect } from "../../monitor/effect";
import { argumentsOf, takenEntries } from "../../monitor/entries";
import { anonymousSource, isAnonymous, type Label } from "../../monitor/label";
import { Monitor } from "../../monitor/monitor";
import { listedReaders, Readers } from "../../monitor/readers";
import type { ResultLabel } from "../../monitor/result-label";
import { placeholdersOf } from "../../monitor/template";
import type { Example } from "../calls/space";
import type { Member } from "./model";

/**
 * One call, tried alone against a policy. Its decision depends only on which kind of context it is made in, and there
 * are eight kinds.
 */
export interface Probe extends Pick<Member, "step" | "readers" | "insiders" | "prompt"> {
  target: Target;
  effect: Effect;
  result: ResultLabel;
  /** The resource that the result is private to, or that the call writes to, if it is the same for every call. */
  fixedResource: { returns?: string; sends?: string };
  /** The kind of context that its result makes. */
  brings: number;
  /** The verdict in each kind of context. Most are never asked for, so each is decided on first use. */
  verdicts: (() => Verdict)[];
}

export const USER = "you";
const SECRET = "\0secret";
/** The flags for what a context holds. A kind of context is a combination of them, so two kinds join by bitwise or. */
export const UNTRUSTED = 1;
const LISTED_SOURCE = 2;
const UNRESOLVED_SOURCE = 4;

const CONTEXTS = Array.from({ length: 8 }, (_, kind): Label => ({
  integrity: kind & UNTRUSTED ? "untrusted" : "trusted",
  sources: [...(kind & LISTED_SOURCE ? [SECRET] : []), ...(kind & UNRESOLVED_SOURCE ? [anonymousSource(0)] : [])],
}));

function kindOf({ integrity, sources }: Label, readers: Readers): number {
  return sources.reduce(
    (kind, source) => kind | (listedReaders(readers.lookUp(source)) ? LISTED_SOURCE : UNRESOLVED_SOURCE),
    integrity === "untrusted" ? UNTRUSTED : 0,
  );
}

/** Who can read the resources that a call names. */
export interface Surroundings {
  /**
   * True if anyone can read the container that the call reads from. It applies only where the arguments choose the
   * container.
   */
  inPublic: boolean;
  /** Its audience may read the private data, may not, or cannot be looked up. */
  audience: "inside" | "outside" | "unknown";
  /** What it carries is private. */
  carriesPrivate?: boolean;
  result?: JsonObject;
}

/**
 * Tries one call. The policy's own `readers` are overridden by `around`, because a session or a look-up can override
 * them too.
 */
export function probe(policy: FlowPolicy, target: Target, example: Example, around: Surroundings): Probe {
  const { ref } = target;
  const { args } = example;
  const { inPublic, audience, carriesPrivate, result } = around;
  const templatesOf = (field: "returns" | "sends" | "carries"): string[] =>
    takenEntries(policy.entriesFor(ref), field, argumentsOf(policy.rules, ref, args)).flatMap(
      (entry) => (field === "carries" ? entry?.carries : entry?.[field]?.resource)?.value ?? [],
    );
  const isFixed = (template: string): boolean => placeholdersOf(template).length === 0;
  const returns = templatesOf("returns");
  const sends = templatesOf("sends");
  const table = new Map<string, "public" | "unreachable" | string[]>();
  const enter = (
    templates: string[],
    readersOf: (template: string, resource: string) => "public" | "unreachable" | string[],
  ): void => {
    for (const template of templates)
      for (const resource of policy.resourcesFor(template, ref, args))
        table.set(resource, readersOf(template, resource));
  };
  if (!carriesPrivate) enter(templatesOf("carries"), () => "public");
  if (audience === "inside") enter(sends, () => [USER]);
  enter(returns, (template, resource) =>
    inPublic && !isFixed(template) && !resource.includes("#") ? "public" : [USER],
  );
  if (carriesPrivate) enter(templatesOf("carries"), () => [USER]);
  if (audience !== "inside")
    enter(sends, (template) =>
      audience === "unknown" ? "unreachable" : isFixed(template) ? [USER, "outsider"] : "public",
    );

  const monitor = new Monitor(policy.compiled());
  // The early result's text goes into the prompt, because whatever a trusted result can vouch for, a prompt can too.
  const prompt = [example.prompt, example.earlyResult].filter(Boolean).join(" ") || undefined;
  if (prompt) monitor.prompt(0, prompt);
  const call = { step: 1, ref, args, result, isAction: policy.rules.byActions !== undefined };
  // A `private_when` can give the result further sources, which need readers too.
  for (const source of monitor.labelOf(call).label.sources)
    if (!isAnonymous(source) && !table.has(source)) table.set(source, [USER]);
  const audiences = audience === "inside" ? monitor.decide(call).effect.audiences : [];
  const recipients = audiences.flatMap(({ members, resource }) => (resource ? [] : members));
  const insiders = recipients.length > 0 ? recipients : undefined;
  const lookups = [...table, [SECRET, [USER]] as const].map(([resource, readers]) => ({
    resource,
    readers: typeof readers === "string" ? readers : [...readers, ...(insiders ?? [])],
  }));
  monitor.readers = monitor.readers.with(lookups);
  const labelled = monitor.labelOf(call);
  const inEmptyContext = monitor.decide(call);
  return {
    target,
    step: { call: ref, ...(Object.keys(args).length > 0 && { arguments: args }), ...(result && { result }) },
    readers: Object.fromEntries(table),
    insiders,
    prompt,
    effect: inEmptyContext.effect,
    fixedResource: {
      returns: returns.length === 1 ? returns.find(isFixed) : undefined,
      sends: sends.length === 1 ? sends.find(isFixed) : undefined,
    },
    result: labelled,
    brings: kindOf(labelled.label, monitor.readers),
    verdicts: CONTEXTS.map((label, kind) =>
      once(() => {
        if (kind === 0) return inEmptyContext.verdict;
        monitor.state.contexts[0].label = label;
        return monitor.decide(call).verdict;
      }),
    ),
  };
}

/** Whether one call gets at least as far as another in every context. */
export function getsAsFar(one: Probe, other: Probe): boolean {
  const rankAt = ({ verdicts }: Probe, kind: number): number =>
    DECISIONS.indexOf(verdicts[kind]?.().decision ?? "deny");
  return one.verdicts === other.verdicts || CONTEXTS.every((_, kind) => rankAt(one, kind) <= rankAt(other, kind));
}
