import isEqual from "fast-deep-equal";
import { unique } from "../../base/collections";
import { coversGlob } from "../../base/glob";
import { quote } from "../../base/wording";
import type { FlowPolicy } from "../../formats/flow/policy";
import { HOST_PREFIX } from "../../monitor/tool-ref";
import { Programs } from "../../shell/programs";
import type { Difference } from "./difference";

/**
 * Compares the settings that split a call into actions. The entries for the actions are compared like those for any
 * tool.
 */

export function judgeAlike({ rules: was }: FlowPolicy, { rules: now }: FlowPolicy): boolean {
  return (was.byActions === undefined) === (now.byActions === undefined);
}

/**
 * If only one policy judges shell lines by their actions, its entries cannot be compared with the other's, so the
 * change counts as looser.
 */
function compareJudging(before: FlowPolicy, after: FlowPolicy): Difference[] {
  if (judgeAlike(before, after)) return [];
  const { byActions } = after.rules;
  const text = byActions
    ? "Calls are judged by their actions; they were judged as they stand. Some that were stopped may now run."
    : "Calls are judged as they stand; they were judged by their actions. A line that was stopped for what it does may now run.";
  return [{ direction: "looser", subject: `${HOST_PREFIX}*`, text, at: byActions, undecided: true }];
}

/** Compares the descriptions of programs. A changed one can hide an action in any shell line that uses the program. */
function comparePrograms(before: FlowPolicy, after: FlowPolicy): Difference[] {
  const tablesOf = ({ rules }: FlowPolicy): NonNullable<typeof rules.programs> => rules.programs ?? [];
  const keys = [before, after].flatMap(tablesOf).flatMap((table) => Object.keys(table));
  const was = new Programs(tablesOf(before));
  const now = new Programs(tablesOf(after));
  return unique(keys.flatMap((key) => key.split(" "))).flatMap((name): Difference[] => {
    const old = was.named(name);
    const latest = now.named(name);
    if (isEqual(old, latest)) return [];
    const at = after.node
      .get("programs")
      .members()
      .find((member) => member.name.split(" ").includes(name));
    const text = !old
      ? "It is described now, so its lines no longer ask as those of an unknown program."
      : `Its description ${latest ? "changed" : "is gone"}, so a line with it may have lost an action that was stopped.`;
    return [{ direction: "looser", subject: `the program ${name}`, text, at, undecided: true }];
  });
}

function compareOwnSources(before: FlowPolicy, after: FlowPolicy): Difference[] {
  const beyond = (one: FlowPolicy, other: FlowPolicy): NonNullable<FlowPolicy["rules"]["own_sources"]> =>
    (one.rules.own_sources ?? []).filter(
      ({ value }) => !other.rules.own_sources?.some((known) => coversGlob(known.value, value)),
    );
  const distrusted = ({ rules }: FlowPolicy): string[] => rules.untrusted_sources.map(({ value }) => value);
  const change = (direction: Difference["direction"], glob: string, text: string): Difference => ({
    direction,
    subject: "taint_policy",
    text: `${quote(glob)} ${text}.`,
  });
  // A glob in `untrusted_sources` also overrides `own_sources`. To drop it can let code run unasked, though no result's
  // label changes.
  const dropped = distrusted(before).filter((glob) => !distrusted(after).some((kept) => coversGlob(kept, glob)));
  return [
    ...beyond(after, before).map(({ value, at }) => ({
      ...change("looser", value, "is no longer outside text, so code runs unasked after it"),
      at,
    })),
    ...dropped.map((glob) => ({
      ...change("looser", glob, "is no longer always outside text"),
      undecided: true as const,
    })),
    ...beyond(before, after).map(({ value }) => change("tighter", value, "is now outside text")),
  ];
}

export function compareActions(before: FlowPolicy, after: FlowPolicy): Difference[] {
  const bothJudge = before.rules.byActions && after.rules.byActions;
  return [
    ...compareJudging(before, after),
    ...comparePrograms(before, after),
    ...(bothJudge ? compareOwnSources(before, after) : []),
  ];
}
