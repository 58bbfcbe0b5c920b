import { unique } from "../../base/collections";
import { visible } from "../../base/wording";
import { compileReaders } from "../../formats/flow/compile";
import type { Session } from "../../formats/session";
import { Readers } from "../../monitor/readers";
import { type CallTrace, simulate } from "../simulation/simulate";
import { originsOf } from "../what-if/results";
import { isReversible } from "../what-if/reversal";
import { isAboutStep, type WhatIf } from "../what-if/model";
import { followSteps, type Outline, outlineOf } from "../what-if/step-outline";
import { suppose, type Supposed } from "../what-if/what-if";
import { buildPreview } from "./build";
import { patternAdmitting } from "./grid";
import { labelsUsedBy } from "./lattice";
import type { Asked, CallView, Link, Sentence, StepView, Supposition, WhatIfPreview } from "./model";

/** The what-ifs whose steps are still there, with the numbers that those steps have now. */
export function renumbered({ whatIf = [], outline }: Partial<Supposition>, now: Outline): WhatIf[] {
  if (!outline) return whatIf;
  const moved = followSteps(outline, now);
  return whatIf.flatMap((one): WhatIf[] => {
    if (!isAboutStep(one)) return [one];
    const step = moved.get(one.step);
    return step === undefined ? [] : [{ ...one, step }];
  });
}

/** How many what-ifs about readers a step offers as buttons. The others are reached through the grid of readers. */
const MOST_OFFERED = 2;
const MOST_REASONS = 3;

/** The first few sources that someone who sees the call may not read. */
function leakedIn({ grid }: CallView): string[] {
  if (!grid) return [];
  const audience = grid.people.filter(({ inAudience }) => inAudience);
  return grid.sources
    .filter(
      ({ state, declassified }, index) =>
        state !== "anonymous" && !declassified && audience.some(({ reads }) => reads[index] === false),
    )
    .slice(0, MOST_OFFERED)
    .map(({ resource }) => resource);
}

/** The what-ifs that could matter to a call. */
function offersFor(call: CallTrace, leaked: string[], session: Session, readers: Readers): WhatIf[] {
  const { step, target, verdict, ran } = call;
  const read = (ran ? originsOf(call, session) : [])
    .filter(({ returns }) => returns.confidentiality.value === "container")
    .map(({ resource }) => resource);
  const written = call.effect.audiences.flatMap(({ resource }) => resource ?? []);
  const resources = unique([read, leaked, written].flatMap((list) => list.slice(0, MOST_OFFERED)));
  const offers: (WhatIf | false)[] = [
    { type: "skip", step },
    verdict.decision === "ask" && { type: "answer", step, approve: call.node.get("approve").value === false },
    ran &&
      labelsUsedBy(session) !== "none" && { type: "result", step, trusted: call.result.label.integrity !== "trusted" },
    ...resources.map((resource): WhatIf => ({
      type: "visibility",
      resource,
      public: readers.lookUp(resource).readers !== "public",
    })),
    target.server?.believed === true && { type: "disbelieve", server: target.serverName },
  ];
  return offers.filter((offer) => offer !== false);
}

/** A supposed result is explained by the what-if, and never by the labels that were made up to bring it about. */
function withTrueReasons({ trace, unlabelled }: Supposed): Supposed["trace"] {
  if (!trace || !unlabelled) return trace;
  const calls = trace.calls.map((call): CallTrace => {
    const { label, integrity } = (unlabelled.get(call.step) ?? call).result;
    const supposed = [
      { from: "session" as const, text: `In this what-if, the result is ${call.result.label.integrity}.` },
    ];
    const same = label.integrity === call.result.label.integrity;
    return { ...call, result: { ...call.result, integrity: same ? integrity : supposed } };
  });
  return { ...trace, calls };
}

function whyStillUntrusted({ step, result }: CallTrace): string {
  const reasons = result.integrity.map(({ text }) => text).join(" ");
  return visible(`No change to the session or its flow policy makes the result of step ${step} trusted. ${reasons}`);
}

/**
 * Says why a what-if about a reader has no effect: the resource has no list of readers, or a `*` in the list still
 * admits the reader.
 */
function whyReaderStays(whatIf: WhatIf, all: readonly WhatIf[], readers: Readers): string | undefined {
  if (whatIf.type !== "reader") return undefined;
  const { reader, resource, reads } = whatIf;
  const lookup = readers.lookUp(resource);
  const isSupposedUnreachable = all.some((other) => other.type === "unreachable" && other.resource === resource);
  if (lookup.readers === "unreachable" && !isSupposedUnreachable)
    return visible(`The readers of ${resource} cannot be looked up, so ${reader} cannot be added or dropped.`);
  if (reads) return undefined;
  if (lookup.readers === "public") return visible(`${reader} may read ${resource}, because it is public.`);
  const pattern = patternAdmitting(lookup, reader);
  return pattern && visible(`${reader} may read ${resource} as one of ${pattern}.`);
}

/** Links to the policies and manifests in other files than the session's. */
function linksToInputs({ node, opened, policy }: Session): Link[] {
  const definitions = policy.targets.flatMap((target) => target.definitions);
  const start = { line: 0, character: 0 };
  return unique([...opened, ...definitions].map((input) => input.node.document))
    .filter(({ path }) => path !== node.document.path)
    .map(({ path, name }) => ({ path, label: visible(name), start, end: start }));
}

function movesFrom(before: Outline, after: Outline): (number | null)[] {
  const moved = followSteps(before, after);
  return before.map((_, index) => moved.get(index + 1) ?? null);
}

/** Says why making a resource public does not help, if what is read from it is private for another reason. */
function whyStillPrivate(whatIf: WhatIf, calls: CallTrace[], steps: StepView[]): Sentence | [] {
  if (whatIf.type !== "visibility" || !whatIf.public) return [];
  const call = calls.find(({ ran, result }) => ran && result.label.sources.includes(whatIf.resource));
  const view = call && steps[call.step - 1];
  if (view?.kind !== "call") return [];
  const reasons = view.result.confidentiality.slice(-MOST_REASONS);
  const lead = visible(`The result of step ${view.step} stays private, although ${whatIf.resource} is public.`);
  return { text: [lead, ...reasons.map(({ text }) => text)].join(" "), link: reasons.at(-1)?.link };
}

/** The preview of a session as it would be, with what else could be supposed at each call. */
export function previewSupposing(session: Session, asked: Asked): WhatIfPreview {
  const outline = outlineOf(session.node);
  const whatIf = renumbered(asked, outline);
  const supposed = suppose(session, whatIf);
  const trace = withTrueReasons(supposed);
  const preview = buildPreview(supposed.session, trace, whatIf.length > 0 ? simulate(session) : undefined);

  const { node } = supposed.session;
  const calls = new Map(trace?.calls.map((call) => [call.step, call]));
  let readers = Readers.of(supposed.session.policy.rules).with(compileReaders(node.get("readers")));
  const readerStays = new Map(whatIf.map((one) => [one, whyReaderStays(one, whatIf, readers)]));
  for (const view of preview.steps) {
    readers = readers.with(compileReaders(node.at(["steps", view.step - 1, "readers"])));
    for (const [one, why] of readerStays) if (why && !whyReaderStays(one, whatIf, readers)) readerStays.delete(one);
    const call = calls.get(view.step);
    if (call && view.kind === "call") view.offers = offersFor(call, leakedIn(view), supposed.session, readers);
  }

  const isFutile = (one: WhatIf): boolean =>
    readerStays.get(one) !== undefined ||
    (one.type === "result" && supposed.stillUntrusted.some(({ step }) => step === one.step));
  const lost = (asked.whatIf?.length ?? 0) - whatIf.length;
  const applied = whatIf.filter((one) => !isFutile(one));
  const inputs = applied.length > 0 ? linksToInputs(session) : [];
  return {
    ...preview,
    links: [...preview.links, ...inputs],
    restsOn: inputs.map((_, index) => preview.links.length + index),
    outline,
    moved: asked.lastShown && movesFrom(asked.lastShown, outline),
    whatIf: applied,
    irreversible: applied.filter((one) => !isReversible(one, applied, session, supposed)),
    setAside: [
      ...(lost === 0
        ? []
        : [lost === 1 ? "The step of one what-if is gone." : `The steps of ${lost} what-ifs are gone.`]),
      ...supposed.stillUntrusted.map(whyStillUntrusted),
      ...[...readerStays.values()].filter((why) => why !== undefined),
    ],
    caveats: whatIf.flatMap((one) => whyStillPrivate(one, trace?.calls ?? [], preview.steps)),
  };
}
