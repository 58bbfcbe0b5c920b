import { UPGRADE_TITLE, upgradeOf } from "../../../analysis/upgrade/upgrade";
import { groupBy, unique } from "../../../base/collections";
import { isWildcard, matchesGlob } from "../../../base/glob";
import { quote } from "../../../base/wording";
import { refOf } from "../../../formats/files/step";
import type { FlowPolicy } from "../../../formats/flow/policy";
import { lowerCase } from "../../../monitor/items/lower-case";
import type { Node } from "../../../syntax/document/document";
import { remove, rename } from "../../../syntax/edit/operations";
import { unsafeFix, type Report, type Rule } from "../../rule";

function* twinsIn(table: Node): Iterable<Report> {
  for (const twins of groupBy(table.members(), ({ name }) => lowerCase(name)).values()) {
    const last = twins.at(-1) ?? twins[0];
    for (const at of twins.slice(0, -1))
      yield {
        at,
        part: "key",
        message: `policy/v2 ignores case, so ${quote(last.name)} further down is the same key, and replaces this one. Keep one of them.`,
        fixes: [unsafeFix(`Remove ${quote(at.name)}`, remove(at))],
      };
  }
}

function resourcesOf(step: Node, policy: FlowPolicy): string[] {
  const ref = refOf(step).string ?? "";
  const args = step.get("arguments").value;
  const returns = policy.entryFor("returns", ref, args)?.returns;
  const holders = [returns, ...(returns?.private_when ?? []), policy.entryFor("sends", ref, args)?.sends];
  return unique(holders.flatMap((holder) => policy.resourcesFor(holder?.resource?.value, ref, args)));
}

function* missedKeys(session: Node, policy: FlowPolicy): Iterable<Report> {
  const keys = new Map<string, Node>();
  const byLowerCase = new Map<string, Node>();
  const globs: Node[] = [];
  const learn = (holder: Node): void => {
    for (const key of holder.get("readers").members()) {
      if (isWildcard(key.name) && !keys.has(key.name)) globs.push(key);
      keys.set(key.name, key);
      byLowerCase.set(lowerCase(key.name), key);
    }
  };
  /** The key that would match a resource but for its case. A glob counts only if no other glob matches the resource as written. */
  const missedBy = (resource: string): Node | undefined =>
    byLowerCase.get(lowerCase(resource)) ??
    (globs.some(({ name }) => matchesGlob(name, resource))
      ? undefined
      : globs.find(({ name }) => matchesGlob(lowerCase(name), lowerCase(resource))));

  learn(session);
  for (const step of session.get("steps").items()) {
    learn(step);
    for (const resource of keys.size > 0 ? resourcesOf(step, policy) : []) {
      const key = keys.has(resource) ? undefined : missedBy(resource);
      if (!key) continue;
      yield {
        at: refOf(step),
        message: `This call's resource ${quote(resource)} differs from the readers key ${quote(key.name)} only in case, so policy/v1 does not use those readers. Spell them alike, or upgrade to policy/v2, which ignores case.`,
        fixes: [
          !isWildcard(key.name) && unsafeFix(`Rename the key to ${quote(resource)}`, rename(key, resource)),
          policy.node.document === session.document && unsafeFix(UPGRADE_TITLE, ...upgradeOf(policy).operations),
        ],
      };
    }
  }
}

export const caseMismatch: Rule = {
  id: "case-mismatch",
  severity: "warning",
  summary: "A resource and a `readers` key, or two such keys, differ only in case.",
  doc: `\`policy/v1\` compares resources exactly, although many services do not. A call to \`acme/Site\` then misses the readers of \`repo:acme/site\`,
and is decided by a wider key or by none.

\`policy/v2\` ignores case. Two keys of one \`readers\` table that differ only in case are then the same key, and the later one replaces the earlier.`,
  example: {
    bad: `
labelwright: policy/v2
readers:
  repo:acme/site: [ana]
  repo:acme/Site: public`,
    good: `
labelwright: policy/v2
readers:
  repo:acme/site: [ana]`,
  },
  checks: {
    policy: ({ node, rules }) => (rules.dialect.ignoresCase ? twinsIn(node.get("readers")) : []),
    session: ({ node, policy }) =>
      policy.rules.dialect.ignoresCase
        ? [node, ...node.get("steps").items()].flatMap((holder) => [...twinsIn(holder.get("readers"))])
        : missedKeys(node, policy),
  },
};
