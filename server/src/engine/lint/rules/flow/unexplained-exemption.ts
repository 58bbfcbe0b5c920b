import { groupBy } from "../../../base/collections";
import { quote, series } from "../../../base/wording";
import { isAlwaysForbidden } from "../../../formats/flow/known-tools";
import { declaredPrivilege, declaredReach } from "../../../mcp/definitions/declared";
import type { Tool } from "../../../mcp/definitions/tool";
import { governingEntries } from "../../../monitor/entries";
import type { Entry, EntryField } from "../../../monitor/policy";
import type { Node } from "../../../syntax/document/document";
import type { Rule } from "../../rule";

/** Gives the policy entries that can set a field for the tool. */
type Stated = (field: EntryField) => Entry[];

/** The member in which a definition says that its tool writes. An absent hint says nothing. */
export function saysItWrites(tool: Tool): Node | undefined {
  const { privileged, at } = declaredPrivilege(tool);
  if (privileged && (at.name === "outcome" || at.value === false)) return at;
  const destructive = tool.hint("destructiveHint");
  return privileged && destructive.value === true ? destructive : undefined;
}

/** Finds what contradicts `privileged: false`. If the policy sets where the tool sends, its author knows it writes. */
export function againstUnprivileged(tool: Tool, stated: Stated): Node | undefined {
  return stated("sends").some(({ sends }) => sends?.to === "resource" || sends?.to === "recipients")
    ? undefined
    : saysItWrites(tool);
}

/**
 * Finds the part of a definition that contradicts `sends: none`: a public destination, a sign that the tool writes, or
 * `openWorldHint`. The last is excused if the policy labels the tool's results by container, since its author then knows
 * what the tool reaches.
 */
function againstSendingNothing(tool: Tool, stated: Stated): Node | undefined {
  const { reach, at } = declaredReach(tool);
  if (at.name === "destination" && reach !== "unknown") return reach === "public" ? at : undefined;
  const open = tool.hint("openWorldHint");
  const isKnown = stated("returns").some(({ returns }) => returns?.confidentiality.value === "container");
  return saysItWrites(tool) ?? (open.value === true && !isKnown ? open : undefined);
}

const EXEMPTIONS = [
  { field: "sends", value: "none", against: againstSendingNothing, harm: "Private data can reach it unchecked" },
  { field: "privileged", value: false, against: againstUnprivileged, harm: "It can be called after untrusted input" },
] as const;

export const unexplainedExemption: Rule = {
  id: "unexplained-exemption",
  severity: "warning",
  summary: "A policy calls a tool harmless, against the tool's own definition, and gives no reason.",
  doc: `\`sends: none\` and \`privileged: false\` switch off the checks on a call. If a tool that only read begins to write, an
entry that was right becomes a hole, and nothing in the policy has changed to show it.

| The entry says | It is reported if the definition has |
|---|---|
| \`privileged: false\` | \`readOnlyHint: false\`, \`destructiveHint: true\`, or an \`outcome\` that is not \`benign\` |
| \`sends: none\` | any of those, \`openWorldHint: true\`, or a public \`destination\`; but not a \`destination\` that stays with the user |

Only hints that are written count, not their defaults. An entry with a \`reason\` is taken as reviewed. So is \`privileged: false\` on a
writer whose \`sends\` names a resource or recipients, and \`sends: none\` on an open-world reader whose results are labelled by \`container\`.
Under \`policy/v2\`, [unguarded-writer](unguarded-writer.md) reports such a writer. A tool that is always \`forbidden\` is left alone.`,
  example: {
    bad: `
labelwright: policy/v1
servers:
  notes:
    trust_labels: false
    tools: [{ name: save, inputSchema: { type: object }, annotations: { readOnlyHint: false } }]
tools:
  - { match: mcp://notes/save, privileged: false }`,
    good: `
labelwright: policy/v1
servers:
  notes:
    trust_labels: false
    tools: [{ name: save, inputSchema: { type: object }, annotations: { readOnlyHint: false } }]
tools:
  - { match: mcp://notes/save, privileged: false, reason: It only writes to a scratch pad. }`,
  },
  checks: {
    *policy(policy) {
      const callable = policy.targets.filter(({ ref }) => !isAlwaysForbidden(policy, ref));
      for (const { field, value, against, harm } of EXEMPTIONS) {
        const conflicts = callable.flatMap(({ ref, definitions }) =>
          governingEntries(policy.entries, field, ref)
            .filter((entry) => entry[field]?.at.value === value && !entry[field].reason)
            .flatMap((entry) => {
              const stated: Stated = (name) => governingEntries(policy.entries, name, ref);
              const statement = definitions.map((tool) => against(tool, stated)).find(Boolean);
              return statement ? [{ entry, ref, statement }] : [];
            }),
        );
        for (const [entry, [{ ref, statement }, ...others]] of groupBy(conflicts, ({ entry }) => entry)) {
          const likewise =
            others.length > 0
              ? ` The same goes for ${series(
                  others.map((other) => other.ref),
                  "and",
                  3,
                )}.`
              : "";
          yield {
            at: entry.at.get(field),
            message: `"${field}" is ${quote(value)} for ${ref}, whose ${statement.name} is ${quote(statement.value)}. ${harm}.${likewise} Tighten the entry, or give it a "reason".`,
          };
        }
      }
    },
  },
};
