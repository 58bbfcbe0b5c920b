import { isUpgradable, UPGRADE_TITLE, upgradeOf } from "../../../analysis/upgrade/upgrade";
import { quote } from "../../../base/wording";
import { pointerOf } from "../../../monitor/items/pointer";
import { set } from "../../../syntax/edit/operations";
import { type FormatProblem, validate } from "../../../syntax/validation/validate";
import { safeFix, unsafeFix, type Rule } from "../../rule";

function placeOf({ kind, node }: FormatProblem): string {
  return `${kind === "unknown" ? "key" : "value"} ${node.id}`;
}

export const needsUpgrade: Rule = {
  id: "needs-upgrade",
  severity: "error",
  summary: "A `policy/v1` uses something that only `policy/v2` has.",
  doc: `\`readers\`, \`aliases\`, \`arguments\`, \`carries\`, \`forbidden\`, \`unless_vouched\`, \`privileged: ask\` and a recipient without its slash all need
\`labelwright: policy/v2\`. A policy inside a session is a \`policy/v1\` unless it has that marker.

The fix is the [upgrade](../cli.md#upgrade). It is not applied unasked, because \`policy/v2\` ignores case and reads lists item by item, which can change a decision.`,
  example: {
    bad: `
labelwright: policy/v1
tools:
  - { match: mcp://shell/run, forbidden: true }`,
    good: `
labelwright: policy/v2
tools:
  - { match: mcp://shell/run, forbidden: true }`,
  },
  replacesFormatProblem: true,
  checks: {
    *policy(policy) {
      const problems = isUpgradable(policy) ? policy.formatProblems : [];
      if (problems.length === 0) return;
      const underV2 = new Set(validate(policy.node, "policy", policy.node.parent ? ["labelwright"] : []).map(placeOf));
      for (const { kind, node } of problems.filter((problem) => !underV2.has(placeOf(problem)))) {
        const pointer = node.parent?.name === "recipients" && node.string ? pointerOf(node.string) : undefined;
        // A name such as `message.cc` was meant as a pointer, and the upgrade would not make it one.
        if (pointer && /[./]/.test(node.string ?? "")) continue;
        const what = pointer
          ? `A bare name such as ${quote(node.value)}`
          : quote(kind === "unknown" ? node.name : node.value);
        yield {
          at: node,
          part: kind === "unknown" ? "key" : "value",
          message: `${what} needs policy/v2, and this is a policy/v1, so the file does not load. ${pointer ? `Write ${quote(pointer)}, or upgrade the policy.` : "Upgrade the policy."}`,
          fixes: [
            pointer !== undefined && safeFix(`Change to ${quote(pointer)}`, set(node, pointer)),
            unsafeFix(UPGRADE_TITLE, ...upgradeOf(policy).operations),
          ],
        };
      }
    },
  },
};
