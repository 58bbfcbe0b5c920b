import type { Conventions } from "../lowering/conventions";
import { itemsOn } from "../paths/collections";
import { type Guarded, optionsOn } from "../paths/guarded";
import type { PathEvaluator, Return } from "../paths/path-evaluator";
import { isErrorObject } from "../paths/tests";
import { plainKey } from "../program/builtins";
import { and, type Condition, NEVER, without } from "../program/conditions";
import {
  ABSENT,
  allOf,
  isNothing,
  type ObjectValue,
  partsOf,
  typeNameOf,
  UNKNOWN,
  type Unknown,
  type Value,
} from "../program/values";
import { type Contents, contentsOf, filtersOf } from "./contents";
import { isKeyOfLabel, joinedLabel, type Label, type LabelReader, NO_LABEL, unreadLabel } from "./read-label";
import { whenAllGoesWell, type Way } from "./summary";

/** One way in which a tool answers, apart from where its return statement is. */
type Answer = Omit<Way, "at" | "expression" | "isOnlyResult">;

const RESULT_KEYS = ["content", "structuredcontent", "meta", "iserror"];

export const isResult = (value: Value): boolean =>
  value.kind === "object" &&
  (typeNameOf(value).endsWith("ToolResult") ||
    [...value.members.keys()].some((key) => RESULT_KEYS.includes(plainKey(key))));

const SUGGESTS_LABEL = /label|meta|trust|result|call_?tool/i;

/** True for the result of a call that may well have put a label on it, or for a part of such a result. */
function mayBeLabelled({ call, path, owner, key = "" }: Unknown): boolean {
  if (!call) return owner?.kind !== "unknown" || SUGGESTS_LABEL.test(key) || mayBeLabelled(owner);
  const given = allOf(call).flatMap((value) => partsOf(value));
  return SUGGESTS_LABEL.test(call.method || path) || given.some(([name]) => isKeyOfLabel(name));
}

/** `when` leaves out the runs in which the program has made an error. */
function heldIn(
  { hasFetched, hasStructure, hasFailure, hasText }: Contents,
  when: Condition,
  outcome: "error" | "success",
): Way["holds"] {
  if (outcome === "success")
    return hasFetched || hasStructure || !(hasText || hasFailure) ? "data" : hasFailure ? "failure" : "message";
  // What is read after a failure, such as the body of the response, is a part of that failure.
  if (hasFailure || (hasFetched && whenAllGoesWell(when) === NEVER)) return "failure";
  return hasFetched ? "data" : "message";
}

/** Reads what a handler returns as the ways in which its tool answers. */
export class ResultReader {
  constructor(
    private readonly evaluator: PathEvaluator,
    private readonly labels: LabelReader,
    private readonly conventions: Conventions,
    private readonly isTool: boolean,
  ) {}

  waysOf({ when, value, at, expression }: Return): Way[] {
    const [result = ABSENT] = value.kind === "list" && value.tuple ? value.items : [value];
    const isOnlyResult = !optionsOn(when, result).some((option) => isNothing(option.value));
    return optionsOn(when, value)
      .flatMap((option) => this.withoutError(option))
      .flatMap((option) => this.labels.objectsIn(option.when, option.value))
      .flatMap((option) => this.waysOfOption(option))
      .map((way) => ({ ...way, at, expression, isOnlyResult }));
  }

  /** A Go handler gives a result, perhaps a structured one, and an error. The SDK makes a result of the second if need be. */
  private withoutError({ when, value }: Guarded): Guarded[] {
    if (value.kind !== "list" || !value.tuple || !this.conventions.returnsErrors) return [{ when, value }];
    const { evaluator } = this;
    const [result = ABSENT, ...rest] = value.items;
    const succeeds = evaluator.on(when, () => evaluator.tests.isNothing(rest.at(-1) ?? ABSENT));
    const structured = rest.length > 1 ? rest[0] : undefined;
    return optionsOn(and(when, succeeds), result).flatMap((option) => {
      if (!isNothing(option.value)) return [option];
      const outputs = optionsOn(option.when, structured ?? ABSENT).filter((output) => !isNothing(output.value));
      return outputs.map((output) => ({
        when: output.when,
        value: evaluator.heap.object([["structuredContent", output.value]]),
      }));
    });
  }

  private waysOfOption({ when, value }: Guarded): Answer[] {
    if (isNothing(value) || isErrorObject(value)) return [];
    if (value.kind === "object" && (isResult(value) || value.rest)) return this.waysOfResult(when, value);
    // A helper may give only the `_meta`.
    const bare = value.kind === "object" && !this.isTool ? this.labels.inMeta(when, value) : NO_LABEL;
    if (bare.labelled !== NEVER) return [this.way(when, bare, [], "success")];
    const isPlain =
      value.kind !== "unknown" || value.text !== undefined || (this.conventions.wrapsResults && !mayBeLabelled(value));
    return [this.way(when, isPlain ? NO_LABEL : unreadLabel(when), [value], "success")];
  }

  private waysOfResult(path: Condition, result: ObjectValue): Answer[] {
    const { evaluator, labels } = this;
    const flag = labels.member(result, "isError").value;
    const isError = flag === UNKNOWN ? NEVER : evaluator.on(path, () => evaluator.tests.isTrue(flag));
    const content = labels.member(result, "content").value;
    const parts = [content, labels.member(result, "structuredContent").value];
    const literal = result.written && !result.rest ? result.at : undefined;
    const hasMeta = !isNothing(labels.member(result, "_meta").value);
    const outcomes = [
      ["error", and(path, isError)],
      ["success", without(path, isError)],
    ] as const;
    return outcomes.flatMap(([outcome, when]) => {
      if (when === NEVER) return [];
      const label = joinedLabel([labels.labelOn(when, result), ...this.labelsOfBlocks(when, content)]);
      return { ...this.way(when, label, parts, outcome), literal, isResult: true, hasMeta };
    });
  }

  private labelsOfBlocks(path: Condition, content: Value): Label[] {
    if (content.kind === "unknown") return [];
    return itemsOn(path, content, this.evaluator.tests.facts)
      .flatMap(({ when, value }) => optionsOn(when, value))
      .flatMap(({ when, value }) => (value.kind === "object" && !value.rest ? [this.labels.labelOn(when, value)] : []));
  }

  private way(when: Condition, label: Label, content: Value[], outcome: "error" | "success"): Answer {
    const contents = contentsOf(when, content);
    const { requested } = contents;
    const filters = label.labelled === NEVER ? [] : filtersOf(when, content);
    return {
      ...label,
      when,
      isResult: false,
      hasMeta: false,
      isError: outcome === "error",
      holds: heldIn(contents, without(when, this.evaluator.tests.erred), outcome),
      filters,
      requested,
    };
  }
}
