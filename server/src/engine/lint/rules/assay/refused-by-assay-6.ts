import { capitalize, didYouMean, quote } from "../../../base/wording";
import type { AssayPolicy } from "../../../formats/assay/policy";
import type { NewRefusal } from "../../../formats/assay/refusals";
import { toolSchemasOf } from "../../../formats/assay/schemas";
import type { Vacuity } from "../../../formats/assay/vacuous-schemas";
import type { Node } from "../../../syntax/document/document";
import { remove, rename } from "../../../syntax/edit/operations";
import { intendedKey } from "../../../syntax/validation/intent";
import { renameTo } from "../../../syntax/validation/phrases";
import { type Fix, unsafeFix, type Report, type Rule } from "../../rule";

function renamed(at: Node, name: string): Fix | false {
  return !at.sibling(name).exists && unsafeFix(`Rename to ${quote(name)}`, rename(at, name));
}

function ofPolicy({ formatProblems }: AssayPolicy, { at, why, problem }: NewRefusal): Report {
  const message = `${why}, so Assay 6 refuses the policy.`;
  const removal = unsafeFix(`Remove ${quote(at.name)}`, remove(at));
  if (!problem) return { at, part: "key", message: `${message} Remove it.`, fixes: [removal] };
  if (problem.kind !== "unknown") return { at, message: `${message} Correct or remove it.` };
  // Suggest no other spelling for a deliberate key, such as one that holds a YAML anchor.
  const meant = formatProblems.includes(problem) ? intendedKey(at.name, problem.owner) : undefined;
  const isAtRoot = at.path.length === 1;
  return {
    at,
    part: "key",
    message: `${message} ${didYouMean(meant, 'Keys of your own must stand at the root and start with "x-".')}`,
    fixes: [meant ? renameTo(at, meant, problem.owner) : isAtRoot ? renamed(at, `x-${at.name}`) : removal],
  };
}

function ofSchema(tool: string, { kind, at, why, meantKey }: Vacuity): Report {
  const advice =
    kind === "no assertion"
      ? "Add a constraint, or write true to accept any arguments."
      : didYouMean(meantKey, 'Describe arguments under "properties", and start an annotation with "x-".');
  return {
    at,
    part: "key",
    message: `${capitalize(why)}, so Assay 6 denies every call to ${tool}. ${advice}`,
    fixes: [meantKey !== undefined && renamed(at, meantKey)],
  };
}

function reportsOf(policy: AssayPolicy, refusals: NewRefusal[]): Report[] {
  return [
    ...refusals.map((refusal) => ofPolicy(policy, refusal)),
    ...[...toolSchemasOf(policy)].flatMap(([tool, { faults, vacuities }]) =>
      faults.length > 0 ? [] : vacuities.map((vacuity) => ofSchema(tool, vacuity)),
    ),
  ];
}

export const refusedByAssay6: Rule = {
  id: "refused-by-assay-6",
  severity: "warning",
  summary: "An Assay policy works in Assay 5, but not in Assay 6.",
  doc: `| Assay 6 | If the policy has |
|---|---|
| does not start | \`signatures\`; an unknown key, other than one at the root that starts with \`x-\`; a \`blocklist\`, \`sequences\` or \`aliases\` of the wrong type |
| denies every call to a tool | a key at the root of its schema that is no JSON Schema keyword and does not start with \`x-\`; a schema that asserts nothing, other than \`true\`, \`{}\` or annotations alone |

With \`assay_version: 6\` in the [configuration](../configuration.md) these are errors, and with \`assay_version: 5\` they are not reported.
With neither they are warnings, and a key that [unknown-key](unknown-key.md), [misspelt-key](misspelt-key.md) or
[ignored-merge-key](ignored-merge-key.md) reports is left to that rule.`,
  example: {
    bad: `
version: "2.0"
tools: { allow: [read_file] }
signatures: { check_descriptions: true }`,
    good: `
version: "2.0"
tools: { allow: [read_file] }`,
  },
  replacesFormatProblem: true,
  checks: {
    assay(policy, { settings: { assayVersion } }) {
      if (assayVersion === 5) return [];
      if (assayVersion === 6)
        return reportsOf(policy, policy.newRefusals).map((report) => ({ ...report, severity: "error" }));
      const unreported = policy.newRefusals.filter(
        ({ problem }) => !problem || !policy.formatProblems.includes(problem),
      );
      return reportsOf(policy, unreported).filter(({ at }) => at.name !== "<<");
    },
  },
};
