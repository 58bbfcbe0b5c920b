import type { ReadArgument } from "../engine/monitor/arguments";
import type { Audience } from "../engine/monitor/audience";
import type { Decided, Failure } from "../engine/monitor/decide";
import type { Ruling } from "../engine/monitor/enforcer";
import { entriesFor } from "../engine/monitor/entries";
import { explainDoubts, explainFailure } from "../engine/monitor/explain";
import { isUnclear } from "../engine/monitor/items/item";
import type { Integrity } from "../engine/monitor/label";
import type { CompiledPolicy } from "../engine/monitor/policy";
import type { VouchedItem } from "../engine/monitor/vouching";
import { GAP_SENTENCES, type GapAtStep } from "./gaps";

/**
 * A decision as the journal keeps it, and as an agent may hear it. It names no reader and quotes no result. Each failure
 * carries its own explanation, since that cannot be worked out again without the readers.
 */
export interface Judgement extends Pick<Decided, "arguments" | "effect" | "verdict" | "actions" | "risk" | "instead"> {
  name: string;
  integrityBefore: Integrity;
  /** Set for an MCP tool that neither an entry nor a manifest of the policy knows. */
  isUnlisted?: boolean;
}

const FLOW: Ruling["by"] = { id: "flow", title: "Flow" };

function withoutMembers(audience: Audience): Audience {
  return { ...audience, members: audience.members.length === 0 ? [] : ["certain people"] };
}

function withoutPassage(vouched: VouchedItem): VouchedItem {
  const { item, support } = vouched;
  if (!support || support.by === "known" || isUnclear(item)) return vouched;
  return { ...vouched, support: { ...support, passage: { step: support.passage.step, text: item.text ?? "" } } };
}

/**
 * The guard wraps a value that it cannot read in an object. "It is an object" would puzzle the user, so this rewords
 * it.
 */
function withPlainDoubts(decided: Decided): Decided {
  if (decided.callee.serverName !== "") return decided;
  const plain = (argument: ReadArgument): ReadArgument =>
    argument.kind && argument.doubt === "it is an object"
      ? { ...argument, doubt: "it is missing, or in a form that the guard cannot read, such as PowerShell" }
      : argument;
  return { ...decided, arguments: decided.arguments.map(plain) };
}

export function judgementOf(given: Decided, gaps: readonly GapAtStep[], { entries }: CompiledPolicy): Judgement {
  const decided = withPlainDoubts(given);
  const { callee, before, effect, verdict, risk, instead, actions } = decided;
  // The usual explanation quotes the value that nothing vouches for, which may have come from a private result.
  const discreet = {
    ...decided,
    effect: { ...effect, whyUnvouched: effect.whyUnvouched && "Its arguments are not vouched for" },
  };
  const explained = (whole: Failure): Failure => {
    const { of, ...failure } = whole;
    if (failure.ruling) return failure;
    const text = explainFailure(whole, discreet, { namesPeople: false });
    const blamed = gaps.filter(({ step }) => new RegExp(`step ${step}\\b`, "i").test(text));
    const sentences = [
      text,
      ...blamed.map(({ gap }) => GAP_SENTENCES[gap]),
      ...explainDoubts(of ? withPlainDoubts(of.decided) : decided).slice(0, 1),
    ];
    return { ...failure, ruling: { by: FLOW, text: sentences.join(" ") } };
  };
  return {
    name: callee.name,
    integrityBefore: before.integrity,
    isUnlisted:
      callee.serverName !== "" &&
      callee.declarations.length === 0 &&
      entriesFor(entries, callee.ref).every(({ unlisted }) => unlisted),
    risk,
    instead,
    actions,
    arguments: decided.arguments,
    effect: {
      ...effect,
      audience: withoutMembers(effect.audience),
      audiences: effect.audiences.map(withoutMembers),
      vouching: effect.vouching.map(withoutPassage),
    },
    verdict: {
      ...verdict,
      failures: verdict.failures.map(explained),
      flow: verdict.flow?.map(explained),
      lookups: [],
      checked: [],
    },
  };
}
