import { canonicalText, shortDigestOf } from "../../../base/hash";
import type { Json } from "../../../base/json";
import { CODING_AGENT } from "../../../formats/flow/presets";
import drafted from "../../../knowledge/drafted-host-entries.json";
import type { Entry } from "../../../monitor/policy";
import type { Node } from "../../../syntax/document/document";
import { remove, set } from "../../../syntax/edit/operations";
import { unsafeFix, type Rule } from "../../rule";

/**
 * Entries that `init --host-tools` wrote in 0.1.0 are recognised by their digests. One that the user has edited no longer
 * matches.
 */
const digestOf = (value: Json | undefined): string => shortDigestOf(canonicalText(value ?? null) ?? "");

const isDraftedForHost = ({ at }: Entry<Node>): boolean => drafted.entries.includes(digestOf(at.value));

function isDraftedForFiles({ at, when: [test, ...otherTests], forbidden }: Entry<Node>): boolean {
  const onlyForbids = forbidden && at.keys.every((key) => ["match", "when", "reason", "forbidden"].includes(key));
  return Boolean(onlyForbids) && otherTests.length === 0 && drafted.fileLists.includes(digestOf(test?.globs));
}

export const unjudgedShell: Rule = {
  id: "unjudged-shell",
  severity: "warning",
  summary: "A policy has the host entries of an earlier draft, which judge a shell line by its text.",
  doc: `Such entries wait for the context to become untrusted. So an upload runs unasked as a conversation's first call, and nearly every later line asks.
The [preset](../guard.md#the-preset) judges what a line does, from the first call.

The fix extends the preset, and removes the drafted entries that it replaces. An entry that you have edited stays, and comes first.
The fix is not applied unasked, because everyday work that asked now runs.`,
  example: {
    bad: `
labelwright: policy/v2
tools:
  - match: host://shell
    reason: Any other command may read, change or send anything.
    returns: { confidentiality: private, resource: shell }
    privileged: ask`,
    good: `
labelwright: policy/v2
extends: coding-agent`,
  },
  checks: {
    *policy({ entries, node, rules }) {
      const forHost = entries.filter(isDraftedForHost);
      const [first] = forHost.filter(({ match }) => match[0]?.value === "host://shell");
      if (!first || !rules.dialect.knowsHost || node.has("extends") || node.has("judge")) return;
      const replaced = entries.filter((entry) => forHost.includes(entry) || isDraftedForFiles(entry));
      const removals =
        replaced.length === entries.length
          ? [remove(node.get("tools"))]
          : replaced.toReversed().map(({ at }) => remove(at));
      yield {
        at: first.at.get("match"),
        message: `These drafted entries judge a shell line by its text, so an upload runs unasked as a first call, and most later lines ask. Extend the preset "${CODING_AGENT}" in their place.`,
        fixes: [
          unsafeFix(
            "Replace the drafted host entries with the preset",
            set(node.get("extends"), CODING_AGENT),
            ...removals,
          ),
        ],
      };
    },
  },
};
