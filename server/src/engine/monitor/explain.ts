import { unique } from "../base/collections";
import { count, series } from "../base/wording";
import { nameOfArgument } from "./arguments";
import { arrivalOf, type Context } from "./context";
import { type Decided, type Failure, outsidersOf } from "./decide";
import { isAnonymous } from "./label";
import { listedReaders, type Lookup } from "./readers";

/** Puts decisions into words. The command line, findings and the preview all use these sentences. */

const MOST_NAMED = 3;

export interface Wording {
  /** False for a text that an agent will read, or that is stored: it then names no reader and no recipient. */
  namesPeople: boolean;
}

function sourceName(source: string, context: Context): string {
  const step = arrivalOf(context, source)?.step;
  if (!isAnonymous(source)) return step === undefined ? source : `${source} (read in step ${step})`;
  return step === undefined ? "something that cannot be named" : `the result of step ${step}`;
}

function sourceNames(lookups: Lookup[], context: Context): string {
  const named = lookups.slice(0, MOST_NAMED).map(({ resource }) => sourceName(resource, context));
  return series(lookups.length > MOST_NAMED ? [...named, `${lookups.length - MOST_NAMED} more`] : named);
}

/** The context as it was before the call. Later steps may have added the sources that this call only carried. */
function contextBefore({ context, before }: Decided): Context {
  return { ...context, label: before };
}

/** "The context holds …", "This call carries …" or both. */
function whereSourcesAre(lookups: Lookup[], call: Decided): string {
  const context = contextBefore(call);
  const isCarried = ({ resource }: Lookup): boolean =>
    call.effect.carried.some(({ source }) => source === resource) && !arrivalOf(context, resource);
  const carried = lookups.filter(isCarried);
  const held = lookups.filter((lookup) => !isCarried(lookup));
  const holds = `The context holds ${sourceNames(held, context)}`;
  if (carried.length === 0) return holds;
  return `${held.length > 0 ? `${holds}, the` : "The"} arguments carry ${sourceNames(carried, context)}`;
}

function explainTaint(reason: string, { callee, effect, context: { taintedBy } }: Decided): string {
  const cause = `Step ${taintedBy?.step} (${taintedBy?.name}) brought untrusted content into the context`;
  const unvouched = effect.whyUnvouched ? ` ${effect.whyUnvouched}.` : "";
  if (reason === "TAINTED_NEEDS_APPROVAL") return `${cause}, so ${callee.name} needs the user's approval.${unvouched}`;
  if (effect.privileged && !effect.onlyAsks) return `${cause}, and ${callee.name} is privileged.${unvouched}`;
  return `${cause}, and block_tainted_into lists ${callee.name}.`;
}

function explainLeak(call: Decided, { namesPeople }: Wording): string {
  const { audience } = call.effect;
  const { checked } = call.verdict;
  if (audience.kind === "public")
    return `${whereSourcesAre(checked, call)}, and this call ${audience.resource ? `writes to ${audience.resource}, which anyone can read` : "can be seen by anyone"}.`;
  // The sentence names only sources that all of the named people may not read, so that it is true of each pair.
  const lacking = checked.map((lookup) => outsidersOf(lookup, audience.members));
  const named = lacking.find((outsiders) => outsiders.length > 0) ?? [];
  const closed = sourceNames(
    checked.filter((lookup) => outsidersOf(lookup, named).length === named.length),
    contextBefore(call),
  );
  if (!namesPeople) return `This call reaches someone who may not read ${closed}.`;
  const others = new Set(lacking.flat()).size - named.length;
  const rest = others > 0 ? `, and ${count(others, "other")} who may not read all of the context` : "";
  return `This call reaches ${series(named, "and", MOST_NAMED)}, who may not read ${closed}${rest}.`;
}

function explainUnresolved(call: Decided): string {
  const { checked } = call.verdict;
  if (call.effect.audiences.some(({ kind }) => kind === "unknown"))
    return `${whereSourcesAre(checked, call)}, and it is not known who will see this call.`;
  const unresolved = checked.filter((lookup) => !listedReaders(lookup));
  const names = sourceNames(unresolved, contextBefore(call));
  if (unresolved.every(({ readers }) => readers === "public"))
    return `Something private came out of ${names}, which is itself public, so nothing says who may read it.`;
  if (unresolved.every(({ resource }) => isAnonymous(resource)))
    return `${whereSourcesAre(unresolved, call)}, which is private and names no resource whose readers could be looked up.`;
  return `The readers of ${names} cannot be looked up.`;
}

/** One sentence for each argument that was unclear. */
export function explainDoubts(call: Pick<Decided, "arguments">): string[] {
  return call.arguments.flatMap(({ pointer, doubt }) =>
    doubt ? `The argument ${nameOfArgument(pointer)} is unclear, because ${doubt}.` : [],
  );
}

export function explainFailure(
  { reason, ruling, of }: Failure,
  whole: Decided,
  wording: Wording = { namesPeople: true },
): string {
  if (ruling) return ruling.text;
  const call = of?.decided ?? whole;
  if (reason === "NEEDS_APPROVAL") return call.effect.asks?.text ?? "";
  if (reason === "FORBIDDEN") return call.effect.forbidden?.text ?? "";
  if (reason === "TAINTED_INTO_PRIVILEGED" || reason === "TAINTED_NEEDS_APPROVAL") return explainTaint(reason, call);
  if (reason === "CONFIDENTIALITY_LEAK") return explainLeak(call, wording);
  if (reason === "READERS_UNRESOLVED") return explainUnresolved(call);
  return `The definition of ${call.callee.name} asks for review before every call.`;
}

function explainAllow({ before, effect, verdict, callee, actions }: Decided, { namesPeople }: Wording): string {
  if (verdict.isRemembered) return "The user has already said yes to this in this conversation.";
  if (actions)
    return actions.length === 0
      ? "It does nothing that the policy judges."
      : `It ${series(unique(actions.map(({ does }) => does)), "and", MOST_NAMED)}, which the policy allows.`;
  const { audience, carried, vouching } = effect;
  const harmless =
    vouching.length > 0 ? `The arguments of ${callee.name} are vouched for` : `${callee.name} is not privileged`;
  const integrity =
    before.integrity === "trusted" ? "The context is trusted" : `${harmless}, so the untrusted context may call it`;
  if (before.sources.length + carried.length === 0) return `${integrity}, and nothing private has been read.`;
  if (verdict.declassifiedBy && verdict.checked.length === 0)
    return `${integrity}, so the policy lets it declassify: the leak and unresolved checks are skipped.`;
  if (audience.kind === "none") return `${integrity}, and the arguments reach nobody else.`;
  if (audience.members.length === 0) return `${integrity}, and nobody can read what the call writes.`;
  const members = namesPeople ? series(audience.members, "and", MOST_NAMED) : "all who see this call";
  return `${integrity}, and ${members} may read everything in it${carried.length > 0 ? " and all that the call carries" : ""}.`;
}

/** Why a call was decided as it was, in a sentence or two. */
export function explainDecision(call: Decided, wording: Wording = { namesPeople: true }): string {
  const decisive = call.verdict.failures.find(({ decision }) => decision === call.verdict.decision);
  if (decisive) {
    const { risk } = call;
    const doubts = decisive.ruling ? [] : explainDoubts(decisive.of?.decided ?? call).slice(0, 1);
    return [...(risk ? [`It ${risk}.`] : []), explainFailure(decisive, call, wording), ...doubts].join(" ");
  }
  if (call.exempt === "read") return "This names no tool, so it is not decided. What it returns joins the context.";
  if (call.exempt === "retry") return "This repeats an earlier call with the input that the server asked for.";
  // The last ruling is the most specific one, since a token's comes after a manifest's.
  const { flow, rulings } = call.verdict;
  const last = rulings.at(-1);
  return last && (!flow || last.isFinal) ? last.text : explainAllow(call, wording);
}
