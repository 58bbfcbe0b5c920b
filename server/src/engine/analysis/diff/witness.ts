import { unique } from "../../base/collections";
import type { JsonObject } from "../../base/json";
import { quote, series } from "../../base/wording";
import { TRUST_ANNOTATIONS } from "../../knowledge/namespaces";
import { rememberedBy } from "../../monitor/answers";
import { nameOfArgument } from "../../monitor/arguments";
import { united } from "../../monitor/binding";
import type { Call } from "../../monitor/call";
import { DECISIONS } from "../../monitor/decide";
import { argumentsOf, entriesFor, takenEntries } from "../../monitor/entries";
import { BOTTOM, isAnonymous, type Label } from "../../monitor/label";
import { Monitor } from "../../monitor/monitor";
import type { CompiledPolicy } from "../../monitor/policy";
import { HOST_PREFIX } from "../../monitor/tool-ref";
import type { Example } from "../calls/space";

/** Tries a call under two policies, to see a difference happen. */

export interface Trial extends Example {
  result?: JsonObject;
}

/** What else the outcome of a call depends on. */
interface Setting {
  context?: Label;
  /** Readers that override the policy's own, as a session's `readers` do. */
  readers?: Record<string, "public" | "unreachable" | string[]>;
}

/** A call that the monitor has treated differently under the two policies. */
export interface Witness extends Setting, Omit<Trial, "args"> {
  call: string;
  arguments: JsonObject;
  /** The outcome under each policy: a decision, an integrity, a result's sources, or what a token binds. */
  before: string;
  after: string;
}

export type Measure = "decision" | "taint" | "audience" | "integrity" | "sources" | "binding" | "memory";

/** The private source in the context of a trial, and its reader. */
const SOURCE = "private-data";
const READER = "you";

export function claiming(label: JsonObject): JsonObject {
  return { content: [], _meta: { [TRUST_ANNOTATIONS]: label } };
}

function monitorIn(
  policy: CompiledPolicy,
  { prompt, earlyResult }: Trial,
  { context = BOTTOM, readers = {} }: Setting,
): Monitor {
  const monitor = new Monitor(policy);
  monitor.readers = monitor.readers.with(
    Object.entries(readers).map(([resource, list]) => ({ resource, readers: list })),
  );
  monitor.state.contexts[0].label = context;
  if (prompt !== undefined) monitor.prompt(0, prompt);
  if (earlyResult !== undefined) monitor.state.earlyResults.push({ step: 0, text: earlyResult });
  return monitor;
}

function tableOf(resources: (string | undefined)[], readers: "public" | "unreachable" | string[]): Setting["readers"] {
  return Object.fromEntries(
    resources.flatMap((resource) => (resource === undefined || isAnonymous(resource) ? [] : [[resource, readers]])),
  );
}

/**
 * The contexts and readers under which the lax policy is likeliest to let the call further than the strict one, the
 * simplest first.
 */
function settingsFor(measure: Measure, call: Call, strict: Monitor, lax: Monitor): Setting[] {
  if (measure === "integrity" || measure === "binding" || measure === "memory") return [{}];
  if (measure === "sources") return [{}, { readers: tableOf([...lax.labelOf(call).label.sources], "public") }];
  const wanted = strict.decide(call).effect;
  const held = lax.decide(call).effect;
  const sourcesIn = ({ carried }: typeof held): string[] => carried.map(({ source }) => source);
  const resourcesIn = ({ audiences }: typeof held): (string | undefined)[] => audiences.map(({ resource }) => resource);
  if (measure !== "audience") {
    const context: Label | undefined = measure === "taint" ? { integrity: "untrusted", sources: [] } : undefined;
    return [{ context }, { context, readers: tableOf(sourcesIn(held), "public") }];
  }
  const admitted = unique([READER, ...held.audiences.flatMap(({ members, resource }) => (resource ? [] : members))]);
  const readers = {
    ...tableOf(resourcesIn(wanted), "public"),
    ...tableOf(sourcesIn(wanted), "unreachable"),
    ...tableOf(sourcesIn(held), "public"),
    ...tableOf(resourcesIn(held), [READER]),
  };
  const tables = [
    readers,
    { ...readers, ...tableOf(resourcesIn(wanted), "unreachable"), ...tableOf(resourcesIn(held), [READER]) },
  ];
  return [
    {},
    ...tables.flatMap((table) =>
      (["trusted", "untrusted"] as const).flatMap((integrity) => [
        { context: { integrity, sources: [SOURCE] }, readers: { ...table, [SOURCE]: admitted } },
        { context: { integrity, sources: [] }, readers: table },
      ]),
    ),
  ];
}

/** What one yes covers, given the arguments by which it is remembered. */
export function describeMemory(pointers: string[] | undefined): string {
  if (!pointers) return "one call";
  return pointers.length === 0
    ? "every later call"
    : `later calls with the same ${series(pointers.map(nameOfArgument))}`;
}

/** What holds a call or its result back. Nothing is stricter than "all". */
type Protections = readonly string[] | "all";

function losesAny(before: Protections, after: Protections): boolean {
  return after !== "all" && (before === "all" || before.some((protection) => !after.includes(protection)));
}

/** An outcome in words, and the protections that it has. */
function outcomeOf(measure: Measure, call: Call, monitor: Monitor): { says: string; has: Protections } {
  if (measure === "binding") {
    const { policy } = monitor;
    const taken = takenEntries(
      entriesFor(policy.entries, call.ref),
      "binding_params",
      argumentsOf(policy, call.ref, call.args),
    );
    const bound = united(taken.map((entry) => entry?.binding_params))?.pointers.map(({ value }) => value);
    return { says: bound ? series(bound) || "nothing" : "every argument", has: bound ?? "all" };
  }
  if (measure === "memory") {
    const { policy } = monitor;
    const taken = takenEntries(entriesFor(policy.entries, call.ref), "ask", argumentsOf(policy, call.ref, call.args));
    const pointers = rememberedBy(
      call.ref,
      taken.map((entry) => entry?.ask),
    );
    return { says: describeMemory(pointers), has: pointers ? ["a yes", ...pointers] : "all" };
  }
  if (measure === "integrity" || measure === "sources") {
    const { integrity, sources } = monitor.labelOf(call).label;
    if (measure === "integrity") return { says: integrity, has: integrity === "untrusted" ? [integrity] : [] };
    const names = sources.map((source) => (isAnonymous(source) ? "nobody known" : source));
    return { says: names.length > 0 ? `private to ${series(names)}` : "public", has: sources };
  }
  const { decision } = monitor.decide(call).verdict;
  return { says: decision, has: DECISIONS.slice(0, DECISIONS.indexOf(decision) + 1) };
}

/** A setting in which the second policy is laxer with this call than the first, if one is found. */
export function confirm(
  measure: Measure,
  ref: string,
  trial: Trial,
  policies: [CompiledPolicy, CompiledPolicy],
): Witness | undefined {
  const { args, ...rest } = trial;
  // If both policies judge by actions, a `host://` ref names one action, and must not be split into actions again.
  const isAction = ref.startsWith(HOST_PREFIX) && policies.every(({ byActions }) => byActions);
  const call = { step: 1, ref, args, result: trial.result, isAction };
  const monitorsIn = (setting: Setting): [Monitor, Monitor] => [
    monitorIn(policies[0], trial, setting),
    monitorIn(policies[1], trial, setting),
  ];
  for (const setting of settingsFor(measure, call, ...monitorsIn({}))) {
    const [strict, lax] = monitorsIn(setting);
    const was = outcomeOf(measure, call, strict);
    const now = outcomeOf(measure, call, lax);
    if (losesAny(was.has, now.has))
      return { call: ref, arguments: args, ...rest, ...setting, before: was.says, after: now.says };
  }
  return undefined;
}

/** The call as code, and a sentence's ending that gives its setting and its two outcomes. */
export function describeWitness(witness: Witness): [call: string, outcome: string] {
  const { call, context, readers = {}, result, prompt, earlyResult, before, after } = witness;
  const holds = context && context.sources.length > 0 ? ` that holds ${series([...context.sources])}` : "";
  const isTelling = result && (result._meta ?? Object.keys(result.structuredContent ?? {}).length > 0);
  const setting = [
    context && `in ${context.integrity === "trusted" ? "a trusted" : "an untrusted"} context${holds}`,
    prompt !== undefined && `after the user typed ${quote(prompt)}`,
    earlyResult !== undefined && `after a trusted result held ${quote(earlyResult)}`,
    Object.keys(readers).length > 0 && `with the readers ${JSON.stringify(readers)}`,
    isTelling && `with the result ${JSON.stringify(result)}`,
  ].flatMap((clause) => (typeof clause === "string" ? `, ${clause}` : []));
  return [`${call} ${JSON.stringify(witness.arguments)}`, `${setting.join("")}: ${after}; was ${before}.`];
}
