import { migration, overwrittenBy } from "../../../formats/assay/migration";
import type { Rule } from "../../rule";

export const obsoleteConstraints: Rule = {
  id: "obsolete-constraints",
  severity: "info",
  summary: "An Assay policy uses v1 `constraints`.",
  doc: `Assay turns them into schemas on loading and warns that they are deprecated. Under \`ASSAY_STRICT_DEPRECATIONS=1\` it refuses
the policy. The fix writes the schemas that Assay would make, so the policy's digest stays the same.`,
  example: {
    bad: `
version: "1.0"
constraints:
  - { tool: read_file, params: { path: { matches: ^/app/ } } }`,
    good: `
version: "2.0"
schemas:
  read_file: { type: object, required: [path], properties: { path: { type: string, pattern: ^/app/ } } }`,
  },
  checks: {
    *assay(policy) {
      const { node, constraints } = policy;
      if (
        constraints.length === 0 ||
        constraints.some((constraint) => overwrittenBy(policy, constraint.node).length > 0)
      )
        return;
      yield {
        at: node.get("constraints"),
        part: "key",
        message: `"constraints" is deprecated, and a strict Assay refuses it. Write the same under "schemas".`,
        fixes: [migration(policy, "Move the constraints to schemas", "dropped")],
      };
    },
  },
};
