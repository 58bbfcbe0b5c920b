import type { CallTrace } from "../../engine/analysis/simulation/simulate";
import type { Because } from "../../engine/monitor/because";
import { explainDecision } from "../../engine/monitor/explain";
import type { Label } from "../../engine/monitor/label";
import type { VouchedItem } from "../../engine/monitor/vouching";
import { shown } from "../output/terminal";
import type { Run } from "./run";

function labelAsJson({ integrity, sources }: Label): Label {
  return { integrity, sources: sources.toSorted() };
}

/** A context only gains sources, and sorting is quick when it starts from the last step's order. */
function contextSorter(): (label: Label) => Label {
  let last: readonly string[] = [];
  let sorted: readonly string[] = [];
  return ({ integrity, sources }) => {
    const grew = last.every((source, index) => source === sources[index]);
    sorted = (grew ? sorted.concat(sources.slice(last.length)) : [...sources]).sort();
    last = sources;
    return { integrity, sources: sorted };
  };
}

function becauseAsJson({ from, text, at }: Because): object {
  return { from, text, ...(at?.file && { file: shown(at.file), line: at.line }) };
}

function vouchedAsJson({ voucher, item, support }: VouchedItem): object {
  const step = support && "passage" in support ? support.passage.step : undefined;
  return { argument: voucher.pointer, item: "name" in item ? item.name : null, by: support?.by ?? null, step };
}

/** Reader lists are left out on purpose: they are looked up for a decision, and never exported. */
function callAsJson(call: CallTrace, context: Label): object {
  const { step, target, verdict, effect, result, expectation, binding } = call;
  const unclear = call.arguments.flatMap(({ pointer, doubt }) => (doubt ? { argument: pointer, why: doubt } : []));
  return {
    step,
    call: target.ref,
    decision: verdict.decision,
    recoverable: verdict.recoverable,
    reasons: verdict.failures.map(({ reason }) => reason),
    context,
    ran: call.ran,
    agent: call.context.agent,
    obligations: verdict.rulings.find(({ obligations }) => obligations)?.obligations,
    binding: binding && {
      hash: binding.hash,
      covered: binding.covered,
      uncovered: binding.uncovered,
      unresolved: binding.unresolved,
    },
    explanation: explainDecision(call),
    actions: call.actions?.map(({ action, does, decision, reasons }) => ({ action, does, decision, reasons })),
    declassified: verdict.declassifiedBy !== undefined,
    privileged: effect.privileged,
    unclear: unclear.length > 0 ? unclear : undefined,
    carries: effect.carried.length > 0 ? effect.carried.map(({ source }) => source) : undefined,
    vouching: effect.vouching.length > 0 ? effect.vouching.map(vouchedAsJson) : undefined,
    audience: {
      kind: effect.audience.kind,
      resource: effect.audience.resource,
      because: becauseAsJson(effect.audience.why),
    },
    result: {
      ...labelAsJson(result.label),
      because: [...result.integrity, ...result.confidentiality].map(becauseAsJson),
    },
    expect: expectation && { wanted: expectation.wanted, holds: expectation.holds },
  };
}

/** A step as it is written in the output, where it lies four levels deep. Wrapping it is quicker than indenting its lines afterwards. */
function stepText(step: object): string {
  return JSON.stringify([[[[step]]]], null, 2).slice(
    "[\n  [\n    [\n      [".length,
    -"\n      ]\n    ]\n  ]\n]".length,
  );
}

/** Gives the text that `JSON.stringify` would, a step at a time. */
export function* runsAsJson(runs: Run[]): Generator<string> {
  yield '{\n  "sessions": [';
  for (const [index, { session, calls }] of runs.entries()) {
    const title = session.node.get("title").string;
    yield `${index > 0 ? "," : ""}\n    {\n      "file": ${JSON.stringify(shown(session.node.document.path))},`;
    if (title !== undefined) yield `\n      "title": ${JSON.stringify(title)},`;
    yield '\n      "steps": [';
    const sorted = contextSorter();
    let steps = 0;
    for (const call of calls)
      if (call.exempt !== "read") yield (steps++ > 0 ? "," : "") + stepText(callAsJson(call, sorted(call.after)));
    yield steps > 0 ? "\n      ]\n    }" : "]\n    }";
  }
  yield runs.length > 0 ? "\n  ]\n}\n" : "]\n}\n";
}
