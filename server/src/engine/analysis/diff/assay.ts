import { canonicalText } from "../../base/hash";
import { count, series } from "../../base/wording";
import { normalize } from "../../formats/assay/normalize";
import { contractOf, contractWord, type Obligation } from "../../formats/assay/obligations";
import { type AssayPolicy, OBLIGATIONS } from "../../formats/assay/policy";
import { sampleNames } from "../../formats/assay/sample-names";
import { faultOf, toolSchemasOf } from "../../formats/assay/schemas";
import type { Node } from "../../syntax/document/document";
import {
  allowedAt,
  compareAll,
  compareFacts,
  DENIED,
  type Difference,
  either,
  type Fact,
  type Facts,
} from "./difference";
import { limitOf } from "./limit";

/** A fact made of separate protections, so that losing any one of them is looser. */
function guardsAt(at: Node, guards: string[], what: string): Fact {
  return { guards, says: series(guards, "and", 8) || `no ${what}`, at };
}

function obligationGuard(policy: AssayPolicy, obligation: Obligation, tool: string): string {
  const contract = contractOf(policy, obligation);
  const testedClass = contractWord(contract.get("scope_type")) === "tool_class" ? policy.classesOf(tool)[0] : undefined;
  return JSON.stringify([obligation, canonicalText(contract.value ?? null), testedClass]);
}

function assayFacts(policy: AssayPolicy, name: string): Facts {
  const schema = toolSchemasOf(policy).get(name);
  if (!policy.admits(name) || (schema && faultOf(schema, policy))) return { Calls: DENIED };
  const pin = policy.node.at(["tool_pins", name]);
  const obligations = OBLIGATIONS.filter((list) => policy.listing(list, name));
  return {
    Calls: allowedAt(policy.listing("allow", name)?.byName?.node),
    Arguments: {
      ...either(schema !== undefined, "checked by a schema", "not checked", schema?.at),
      exactly: schema?.value,
    },
    Definition: { ...either(pin.exists, "pinned", "not pinned", pin), exactly: pin.value },
    Obligations: {
      guards: obligations.map((obligation) => obligationGuard(policy, obligation, name)),
      says: series(obligations) || "none",
    },
  };
}

/**
 * Compares tool by tool. A name that matches two patterns repeats no difference that was already reported for either
 * pattern.
 */
function compareAssayTools(before: AssayPolicy, after: AssayPolicy): Difference[] {
  const said = new Set<string>();
  const keyOf = (subject: string, { direction, text }: Difference): string =>
    JSON.stringify([subject, direction, text]);
  return sampleNames([before, after]).flatMap(({ name, label, overlapOf = [] }) => {
    const differences = compareFacts(label, assayFacts(before, name), assayFacts(after, name)).filter((difference) =>
      [label, ...overlapOf].every((subject) => !said.has(keyOf(subject, difference))),
    );
    for (const difference of differences) said.add(keyOf(label, difference));
    return differences;
  });
}

/** The keys that Assay's proxy ignores, but that its other commands enforce. */
function otherReadersFacts({ node }: AssayPolicy): Facts {
  const blocklist = node.get("blocklist");
  const sequences = node.get("sequences");
  const required = node.at(["tools", "require_args"]);
  const anyChange = (at: Node): Fact => ({ exactly: at.value ?? null, says: "", at });
  return {
    blocklist: guardsAt(
      blocklist,
      blocklist.strings().map(({ text }) => text),
      "tools",
    ),
    sequences: {
      guards: sequences.items().map(({ value }) => canonicalText(value ?? null) ?? ""),
      says: count(sequences.items().length, "rule"),
      at: sequences,
    },
    require_args: guardsAt(
      required,
      required.members().flatMap((tool) => tool.strings().map(({ text }) => `${text} of ${tool.name}`)),
      "arguments",
    ),
    aliases: anyChange(node.get("aliases")),
    arg_constraints: anyChange(node.at(["tools", "arg_constraints"])),
    on_error: anyChange(node.get("on_error")),
  };
}

export function compareAssayPolicies(before: AssayPolicy, after: AssayPolicy): Difference[] {
  const both: [AssayPolicy, AssayPolicy] = [before, after];
  const rest = (policy: AssayPolicy, key: string): Fact => ({
    exactly: normalize(policy.node)[key],
    says: "",
    at: policy.node.get(key),
  });
  return [
    ...compareAssayTools(before, after),
    ...compareAll(["enforcement"], both, ({ node, version }) => {
      const mode = node.at(["enforcement", "unconstrained_tools"]);
      return {
        unconstrained_tools: {
          rank: ["allow", "warn", "deny"].indexOf(mode.string ?? "warn"),
          says: mode.string ?? "warn",
          at: mode,
        },
        assay_version: { exactly: version, says: String(version) },
      };
    }),
    ...compareAll(["limits"], both, ({ node }) =>
      Object.fromEntries(
        ["max_requests_total", "max_tool_calls_total"].map((key) => [key, limitOf(node.at(["limits", key]))]),
      ),
    ),
    ...compareAll(["runtime"], both, (policy) =>
      Object.fromEntries(["runtime_monitor", "kill_switch", "discovery"].map((key) => [key, rest(policy, key)])),
    ),
    ...compareAll(["other Assay commands"], both, otherReadersFacts),
  ];
}
