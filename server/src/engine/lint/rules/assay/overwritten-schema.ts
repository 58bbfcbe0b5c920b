import { quote } from "../../../base/wording";
import { migration, overwrittenBy } from "../../../formats/assay/migration";
import { lineOf } from "../../../syntax/document/locate";
import type { Rule } from "../../rule";

export const overwrittenSchema: Rule = {
  id: "overwritten-schema",
  severity: "warning",
  summary: "An Assay v1 constraint replaces another schema for the same tool.",
  doc: `On loading, each entry of \`constraints\` becomes the tool's whole schema. A schema written under \`schemas\` is lost, and of two
constraints for one tool only the last counts. The fixes move the constraints into \`schemas\`: one enforces both, and the other
keeps what Assay does now.`,
  example: {
    bad: `
version: "2.0"
schemas:
  read_file: { type: object, additionalProperties: false, properties: { path: { maxLength: 200 } } }
constraints:
  - { tool: read_file, params: { path: { matches: ^/app/ } } }`,
    good: `
version: "2.0"
schemas:
  read_file: { type: object, additionalProperties: false, properties: { path: { maxLength: 200, pattern: ^/app/ } } }`,
  },
  checks: {
    *assay(policy) {
      for (const { node, tool } of policy.constraints) {
        const [lost] = overwrittenBy(policy, node);
        if (!lost) continue;
        yield {
          at: node.has("tool") ? node.get("tool") : node,
          part: node.has("tool") ? "value" : "key",
          message: `This constraint replaces the ${lost.path[0] === "schemas" ? "schema" : "constraint"} for ${quote(tool)} on line ${lineOf(lost)}, which is then never enforced. Merge the two under "schemas".`,
          fixes: [
            migration(policy, "Move the constraints to schemas, and enforce both", "kept"),
            migration(policy, "Move the constraints to schemas, and drop what they replace", "dropped"),
          ],
        };
      }
    },
  },
};
