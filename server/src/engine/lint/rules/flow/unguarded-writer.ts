import { groupBy } from "../../../base/collections";
import { matchesGlob } from "../../../base/glob";
import { quote, series } from "../../../base/wording";
import { isAlwaysForbidden, knownTools } from "../../../formats/flow/known-tools";
import type { FlowPolicy, Target } from "../../../formats/flow/policy";
import { strongestClue } from "../../../mcp/behaviour/clues";
import { verbInName, writes } from "../../../mcp/behaviour/words";
import { PRESENT } from "../../../monitor/condition";
import { governingEntries } from "../../../monitor/entries";
import type { Entry } from "../../../monitor/policy";
import { set } from "../../../syntax/edit/operations";
import { unsafeFix, type Rule } from "../../rule";
import { againstUnprivileged, saysItWrites } from "./unexplained-exemption";

const HOST_WRITERS = new Map([
  ["host://write", "it changes files"],
  ["host://shell", "it runs any command"],
]);

/** Why a tool is taken to write, as a clause. Nothing if unexplained-exemption reports it already. */
function whyWriter({ ref, name, definitions }: Target, policy: FlowPolicy): string | undefined {
  if (definitions.length === 0) {
    const verb = verbInName(name);
    const byName = writes(verb) && verb.class !== "writesOrNoun" ? `its name says ${quote(verb.word)}` : undefined;
    return HOST_WRITERS.get(ref) ?? byName;
  }
  if (definitions.some((tool) => againstUnprivileged(tool, (field) => governingEntries(policy.entries, field, ref))))
    return undefined;
  const statement = definitions.map(saysItWrites).find(Boolean);
  if (statement) return `its ${statement.name} is ${quote(statement.value)}`;
  // A tool that claims to be read-only is skipped here. false-read-only checks that claim.
  const undeclared = definitions.filter((tool) => tool.hint("readOnlyHint").value !== true);
  return undeclared.map((tool) => strongestClue(tool)?.says).find(Boolean);
}

/**
 * Whether an entry lifts the privilege with nothing to limit the call. A `when` that lists values is such a limit, as a
 * `known` is.
 */
function isUnreviewedExemption({ privileged, when, ask }: Entry): boolean {
  return (
    privileged?.value === false &&
    (!ask || ask.value === "never") &&
    !privileged.reason &&
    when.every(({ globs }) => globs.includes(PRESENT))
  );
}

export const unguardedWriter: Rule = {
  id: "unguarded-writer",
  severity: "warning",
  summary: "A tool that writes is unprivileged, with nothing vouched.",
  doc: `With \`privileged: false\`, injected text can have the agent call the tool with any arguments. \`sends\` keeps private data in, but does not stop a
harmful write. Under \`policy/v2\` a writer can be \`privileged: ask\`, with an \`unless_vouched\` for the calls that need no question.

A writer is \`host://write\`, \`host://shell\`, or a tool whose hints, name or description say that it writes. An entry with a \`reason\` is taken as reviewed, and so is
one whose \`when\` lists values. A tool that is forbidden or under \`block_tainted_into\` is left alone, as is one that
[unexplained-exemption](unexplained-exemption.md) reports, and every \`policy/v1\`.`,
  example: {
    bad: `
labelwright: policy/v2
tools:
  - { match: host://write, privileged: false }`,
    good: `
labelwright: policy/v2
tools:
  - match: host://write
    privileged: ask
    unless_vouched: { path: { known: ["./src/*"] } }`,
  },
  checks: {
    *policy(policy) {
      if (!policy.rules.dialect.hasSafeguards) return;
      const writers = knownTools(policy).flatMap((target) => {
        const { ref } = target;
        const entries = governingEntries(policy.entries, "privileged", ref).filter(isUnreviewedExemption);
        const isBlocked = policy.rules.block_tainted_into.some(({ value }) => matchesGlob(value, ref));
        const why = entries.length > 0 && !isBlocked && !isAlwaysForbidden(policy, ref) && whyWriter(target, policy);
        return why ? entries.map((entry) => ({ entry, ref, why })) : [];
      });
      for (const [entry, [{ ref, why }, ...others]] of groupBy(writers, ({ entry }) => entry)) {
        const at = entry.at.get("privileged");
        const refs = others.map((other) => other.ref);
        const likewise = refs.length > 0 ? ` The same goes for ${series(refs, "and", 3)}.` : "";
        yield {
          at,
          message: `${ref} is unprivileged although ${why}, so injected text can have it called with any arguments.${likewise} Make it "ask" and say under "unless_vouched" what needs no question, or give the entry a "reason".`,
          fixes: [unsafeFix('Change to "ask"', set(at, "ask"))],
        };
      }
    },
  },
};
