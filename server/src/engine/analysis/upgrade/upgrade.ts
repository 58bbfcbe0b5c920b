import { memoize } from "../../base/collections";
import { versionOf } from "../../formats/flow/compile";
import type { FlowPolicy } from "../../formats/flow/policy";
import { type Operation, set } from "../../syntax/edit/operations";
import type { ArgumentGlob } from "../source-kinds/argument-globs";
import { giveKinds, globsOver, misfitIn, type MissingKind, missingKindsOf } from "../source-kinds/missing-kinds";

export const UPGRADE_TITLE = "Upgrade to policy/v2";

export function isUpgradable({ node }: FlowPolicy): boolean {
  return versionOf(node) === 1;
}

/**
 * The kind `path` renames a path in the home folder to `~/…`. Whose home that is shows only at run time, so such a glob
 * cannot be rewritten.
 */
const MAY_BE_HOME = /^([a-z]:|[\\/](home|users|root)\b)/i;

export interface Upgrade {
  operations: Operation[];
  /** The arguments that get no kind, because this glob would then silently match other calls than it did. */
  withheld: (MissingKind & { obstacle: ArgumentGlob })[];
}

function obstacleTo(policy: FlowPolicy, missing: MissingKind): ArgumentGlob | undefined {
  return globsOver(policy, missing).find(({ glob, isWhole }) => {
    if (glob === "*") return false;
    if (!isWhole) return missing.kind === "path" || missing.kind === "url";
    const misfit = misfitIn(policy, glob, missing.kind);
    if (misfit) return !misfit.isExact;
    // Under these kinds a glob sees less of the value, such as only a URL's host. `*token=*` would stay valid, but
    // silently stop matching.
    return missing.kind === "url" || missing.kind === "command" || (missing.kind === "path" && MAY_BE_HOME.test(glob));
  });
}

/** The edits that make a policy/v1 a policy/v2: its marker, and the kinds that are beyond doubt. */
export const upgradeOf = memoize((policy: FlowPolicy): Upgrade => {
  const missing = missingKindsOf(policy);
  const withheld = missing.flatMap((each) => {
    const obstacle = obstacleTo(policy, each);
    return obstacle ? { ...each, obstacle } : [];
  });
  // A glob may serve several tools. If it must keep its old form for one of them, the others get no kind either.
  for (const waiting of withheld) {
    const kept = globsOver(policy, waiting).filter(({ glob }) => misfitIn(policy, glob, waiting.kind));
    for (const each of missing.filter((other) => !withheld.some(({ entries }) => entries === other.entries)))
      if (globsOver(policy, each).some((site) => kept.includes(site)))
        withheld.push({ ...each, obstacle: waiting.obstacle });
  }
  const sure = missing.filter((each) => !withheld.some(({ entries }) => entries === each.entries));
  return { operations: [set(policy.node.get("labelwright"), "policy/v2"), ...giveKinds(policy, sure)], withheld };
});
