import { unique } from "../../base/collections";
import { matchesGlob } from "../../base/glob";
import { asList, child, type Json, parsePointer } from "../../base/json";
import { suggestionFor } from "../../base/spelling";
import { choices, didYouMean, quote } from "../../base/wording";
import { intendedGlob } from "../../formats/agents/globs";
import { PRIVILEGED } from "../../formats/agents/manifest";
import { TOOL_LISTS } from "../../formats/assay/policy";
import { misspeltNames } from "../../formats/assay/served-tools";
import { globsOf } from "../../formats/flow/compile";
import { kindsUnder, resolveArgument, toolsUnder } from "../../formats/flow/known-tools";
import type { FlowPolicy } from "../../formats/flow/policy";
import { missOf } from "../../formats/flow/suggest-ref";
import type { NamedArgument } from "../../monitor/arguments";
import { inCaseOf } from "../../monitor/dialect";
import { lowerCase } from "../../monitor/items/lower-case";
import type { Entry } from "../../monitor/policy";
import { PLACEHOLDER } from "../../monitor/template";
import { isOverResources, parseRef, REF_PREFIX, toRef } from "../../monitor/tool-ref";
import type { Node } from "../../syntax/document/document";
import { asStringNode, type StringNode } from "../../syntax/document/string-node";
import { remove, rename, set } from "../../syntax/edit/operations";
import { fix, unsafeFix, type Report, type Rule } from "../rule";

interface Advice {
  meant?: string;
  /** Whether changing to `meant` can only make the policy stricter. */
  safe?: boolean;
  /** What to say if nothing seems to be meant. */
  otherwise?: string;
}

/** What follows from a pattern that matches nothing. */
interface Consequence {
  harm: string;
  /** Whether the policy gets stricter once the pattern matches, which makes a fix safe. */
  matchTightens?: boolean;
}

function report(
  { node, text }: StringNode,
  problem: string,
  { meant, safe = false, otherwise = "Correct it or remove it." }: Advice,
): Report {
  return {
    at: node,
    message: `${quote(text)} ${problem}. ${didYouMean(meant, otherwise)}`,
    fixes: [
      meant !== undefined &&
        (node.parent?.strings().some((other) => other.text === meant)
          ? fix(`Remove it; ${quote(meant)} is already there`, { safe }, remove(node))
          : fix(`Change to ${quote(meant)}`, { safe }, set(node, meant))),
    ],
  };
}

function asToolGlob(glob: StringNode, policy: FlowPolicy, { harm, matchTightens }: Consequence): Report[] {
  const miss = missOf(glob.text, policy);
  return miss
    ? [
        report(glob, `matches no tool, because ${miss.why}, so ${harm}`, {
          meant: miss.meant,
          safe: matchTightens && !miss.unlisted,
        }),
      ]
    : [];
}

/** A source without `mcp://` is read as a resource, so a tool's bare name there is a mistake. */
function asSource(glob: StringNode, policy: FlowPolicy, consequence: Consequence): Report[] {
  const { text } = glob;
  const { harm, matchTightens } = consequence;
  const { dialect } = policy.rules;
  if (!isOverResources(text, dialect)) return asToolGlob(glob, policy, consequence);
  const tool = policy.targets.find(
    ({ name, ref }) => name === text || ref === REF_PREFIX + text.replace(/^mcp:?\/*/i, ""),
  );
  const isResource = policy.rules.entries.some((entry) =>
    matchesGlob(
      inCaseOf(dialect, entry.returns?.resource?.value.replace(PLACEHOLDER, "*") ?? ""),
      inCaseOf(dialect, text),
    ),
  );
  if (!tool || isResource) return dialect.readsItems ? asResource(glob, policy, harm) : [];
  const problem = `is read as a resource, because it does not start with mcp://, so ${harm}`;
  return [report(glob, problem, { meant: toRef(tool.serverName, tool.name), safe: matchTightens })];
}

/**
 * Reports a glob that no result's resource can match. Every resource comes from a template, so the glob must start as some
 * template does.
 */
function asResource(glob: StringNode, policy: FlowPolicy, harm: string): Report[] {
  const templates = unique(policy.rules.entries.flatMap(({ returns }) => returns?.resource?.value ?? []));
  const own = lowerCase(glob.text).replace(/[*?[].*/s, "");
  const starts = templates.map((template) => lowerCase(template).replace(/\{.*/s, ""));
  if (starts.length === 0 || starts.some((start) => start.startsWith(own) || own.startsWith(start))) return [];
  const problem = `matches no result's resource, so ${harm}`;
  return [report(glob, problem, { otherwise: `A resource can be ${choices(templates)}.` })];
}

/** Reports globs that match no value of the argument's `enum`. `globs` is one member of a `when`, or a `known`. */
function* outsideEnum(
  { argument, pointer }: NamedArgument<Node>,
  globs: Node,
  entry: Entry<Node>,
  policy: FlowPolicy,
): Iterable<Report> {
  const { dialect } = policy.rules;
  // A glob is matched against each member of a list.
  const enumOf = (schema: Json): Json | undefined =>
    child(schema, "enum") ?? (dialect.readsItems ? child(child(schema, "items"), "enum") : undefined);
  const enums = toolsUnder(policy, entry)
    .flatMap((target) => resolveArgument(policy, target, parsePointer(pointer)))
    .flatMap((resolved) => (resolved.found === false ? [] : [resolved.found ? enumOf(resolved.schema) : undefined]));
  // An argument with a kind is normalised before it is matched, so its `enum` does not show what a glob will see.
  if (enums.length === 0 || !enums.every(Array.isArray) || kindsUnder(policy, entry, pointer).some(Boolean)) return;
  const values = [...new Set(enums.flatMap((allowed) => globsOf(asList(allowed))))];
  const isPossible = (glob: string): boolean =>
    values.some((value) => matchesGlob(inCaseOf(dialect, glob), inCaseOf(dialect, value)));
  for (const glob of globs.strings().filter(({ text }) => !isPossible(text))) {
    yield report(glob, `is not a value that ${quote(argument)} can have, so it never matches`, {
      meant: suggestionFor(glob.text, values),
      otherwise: `It can be ${choices(values)}.`,
    });
  }
}

export const unmatchedPattern: Rule = {
  id: "unmatched-pattern",
  severity: "warning",
  summary: "A pattern in a policy matches nothing.",
  doc: `A misspelt pattern protects nothing, and nothing else says so. Covers \`match\`, the three lists of \`taint_policy\`, and
\`when\` or \`known\` values that the argument's \`enum\` rules out. A server without a manifest could have any tool, so its patterns pass. Of a host's tools,
only a near miss of \`read\`, \`write\`, \`shell\`, \`fetch\` or \`search\` is reported, or one host's own name for it, such as \`host://Bash\`.
Under \`policy/v2\`, a source is reported if no \`returns.resource\` starts as it does, such as \`./docs/*\` for \`file:{path}\`.

In an agent manifest, it covers a misspelt \`privileged\`, and a glob that almost matches one of the agent's tools, agents or classes.
In an Assay policy, it covers a near miss of a tool in a workspace manifest that has most of the policy's other names.`,
  example: {
    bad: `
labelwright: policy/v1
servers:
  notes:
    trust_labels: true
    tools: [{ name: delete_note, inputSchema: { type: object } }]
taint_policy: { block_tainted_into: [mcp://notes/delete_notes] }`,
    good: `
labelwright: policy/v1
servers:
  notes:
    trust_labels: true
    tools: [{ name: delete_note, inputSchema: { type: object } }]
taint_policy: { block_tainted_into: [mcp://notes/delete_note] }`,
  },
  checks: {
    *assay(policy, { files }) {
      for (const name of TOOL_LISTS.flatMap((list) => policy.patterns(list))) {
        const meant = parseRef(name.text)?.tool ?? name.text.trim();
        if (meant !== name.text)
          yield report(name, "matches no tool, because Assay compares it with the bare name", { meant });
        else if (meant.includes(","))
          yield report(name, "is one name, and matches no tool", { otherwise: "Make each an item of its own." });
      }
      yield* misspeltNames(policy, files).map(({ name, meant }): Report => {
        const problem = `is not a tool of ${meant.node.document.name}, so this does not apply to ${meant.name}`;
        const found = report(name, problem, { meant: meant.name });
        return name.part === "value"
          ? found
          : {
              ...found,
              part: "key",
              fixes: [
                !name.node.sibling(meant.subject).exists &&
                  unsafeFix(`Rename to ${quote(meant.name)}`, rename(name.node, meant.subject)),
              ],
            };
      });
    },

    *agent(manifest) {
      for (const list of ["trusted_sources", "block_tainted_into"] as const) {
        const blocks = list === "block_tainted_into";
        for (const glob of manifest.taintList(list).strings()) {
          const meant = intendedGlob(glob.text, manifest, blocks);
          if (/\{.*,.*\}/.test(glob.text))
            yield report(glob, "matches nothing, because a glob has no braces", {
              otherwise: "List the alternatives.",
            });
          else if (meant)
            yield report(
              glob,
              `matches nothing that this agent declares, so it ${blocks ? "protects" : "trusts"} nothing`,
              { meant, safe: blocks && meant === PRIVILEGED },
            );
        }
      }
    },

    *policy(policy) {
      for (const entry of policy.entries) {
        for (const glob of entry.match.map(asStringNode))
          yield* asToolGlob(glob, policy, { harm: "the entry does not apply" });
        for (const test of [entry, ...(entry.returns?.private_when ?? [])].flatMap(({ when }) => when))
          yield* outsideEnum(test, test.at, entry, policy);
        for (const voucher of entry.privileged?.unless_vouched ?? [])
          yield* outsideEnum(voucher, voucher.at.get("known"), entry, policy);
      }
      const tests = policy.entries
        .flatMap(({ returns }) => returns?.private_when ?? [])
        .flatMap(({ has }) => has?.at.members() ?? []);
      for (const at of tests.filter((member) => member.isList && member.items().length === 0)) {
        yield {
          at,
          message: `A list gives alternatives, and this one has none, so no payload has such a ${quote(at.name)}. List the values that make a result private.`,
        };
      }
      for (const glob of policy.written.trusted_sources.map(asStringNode))
        yield* asSource(glob, policy, { harm: "it trusts nothing" });
      for (const glob of policy.written.untrusted_sources.map(asStringNode))
        yield* asSource(glob, policy, { harm: "it distrusts nothing", matchTightens: true });
      for (const glob of policy.written.block_tainted_into
        .map(asStringNode)
        .filter(({ text }) => text !== "privileged")) {
        yield* suggestionFor(glob.text, ["privileged"])
          ? [report(glob, "matches no tool", { meant: "privileged", safe: true })]
          : asToolGlob(glob, policy, { harm: "it blocks nothing", matchTightens: true });
      }
    },
  },
};
