import { series } from "../../base/wording";
import { rememberedBy } from "../../monitor/answers";
import { kindsOf, nameOfArgument } from "../../monitor/arguments";
import { DIALECTS } from "../../monitor/dialect";
import { withValue } from "../calls/sample";
import type { Governing, ToolView } from "../calls/tool-view";
import type { Aspect, Demand } from "./aspect";
import { describeMemory } from "./witness";

/** The aspects of a call that hold whatever the context is. */

const asks = (entry: Governing): boolean => entry?.ask !== undefined && entry.ask.value !== "never";

export const question: Aspect = {
  name: "Whatever the context holds",
  field: "ask",
  measure: "decision",
  demandsOf: (entry) => (asks(entry) ? [{}] : []),
  covers: () => true,
  says: (entry) => (asks(entry) ? "asked" : "not asked"),
};

/** Whether a flow rule can put a question about the tool, to which a yes could be remembered. */
function mayAskOtherwise(view: ToolView): boolean {
  return (
    view.governing("sends").some((entry) => view.reachOf(entry) !== "none") ||
    view.governing("privileged").some((entry) => view.privilegeOf(entry)?.decision === "ask")
  );
}

/**
 * Compares how many later calls one yes covers. A demand without `by` remembers no yes. If either policy asks nothing,
 * `question` reports that instead.
 */
export const memory: Aspect<Demand & { isAsked: boolean; by?: string[] }> = {
  name: "A yes covers",
  field: "ask",
  measure: "memory",
  demandsOf: (entry, view) => [
    { isAsked: asks(entry) || mayAskOtherwise(view), by: rememberedBy(view.ref, [entry?.ask]) },
  ],
  covers: (held, wanted) =>
    !held.isAsked ||
    !wanted.isAsked ||
    !held.by ||
    (wanted.by?.every((pointer) => held.by?.includes(pointer)) ?? false),
  says: (entry, view) => describeMemory(rememberedBy(view.ref, [entry?.ask])),
  isMoot: ({ strict, lax }) => ![strict, lax].some((view) => view.entries.some(({ ask }) => ask)),
};

function pathArgumentsOf({ policy, callee, ref, entries }: ToolView): string[] {
  if (!policy.byActions || callee.serverName === "") return [];
  return [...kindsOf(ref, entries)].flatMap(([pointer, kind]) => (kind === "path" ? pointer : []));
}

/**
 * A policy that judges by actions also forbids the host's forbidden files in the path arguments of MCP tools. This
 * compares which arguments those are.
 */
export const fileArguments: Aspect<Demand & { pointer: string }> = {
  name: "Forbidden files are looked for in",
  // Every aspect must name a field, but this one depends on no entry, so the choice means nothing.
  field: "binding_params",
  measure: "decision",
  demandsOf: (_, view) => pathArgumentsOf(view).map((pointer) => ({ pointer })),
  covers: (held, wanted) => held.pointer === wanted.pointer,
  says: (_, view) => series(pathArgumentsOf(view).map(nameOfArgument)) || "no argument",
  trialsOf: (trial, { pointer }) => [{ ...trial, args: withValue(trial.args, pointer, ".env", DIALECTS[2]) }],
};
