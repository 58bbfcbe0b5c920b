import { groupBy, unique } from "../../../base/collections";
import { capitalize, didYouMean, quote, series } from "../../../base/wording";
import { toolSchemasOf } from "../../../formats/assay/schemas";
import { set } from "../../../syntax/edit/operations";
import { unsafeFix, type Rule } from "../../rule";

export const uncompilableSchema: Rule = {
  id: "uncompilable-schema",
  severity: "error",
  summary: "A schema in an Assay policy does not compile.",
  doc: `The policy still loads, and every call to the tool is denied. The causes are an invalid keyword or pattern, a \`$ref\` that leads
nowhere or to another file, and a name that is in both the shared \`$defs\` and the schema's own. The shared definitions are
copied into each schema, so a reference to one reads \`#/$defs/NAME\`.

Assay compiles patterns in Rust, so a pattern that is valid only there is not reported.`,
  example: {
    bad: `
version: "2.0"
schemas:
  $defs: { path: { type: string, pattern: ^/app/ } }
  read_file: { properties: { path: { $ref: "#/schemas/$defs/path" } } }`,
    good: `
version: "2.0"
schemas:
  $defs: { path: { type: string, pattern: ^/app/ } }
  read_file: { properties: { path: { $ref: "#/$defs/path" } } }`,
  },
  checks: {
    *assay(policy) {
      const faults = [...toolSchemasOf(policy)].flatMap(([tool, schema]) =>
        schema.faults.map((fault) => ({ tool, ...fault })),
      );
      for (const group of groupBy(faults, ({ at, why }) => at.id + why).values()) {
        const [{ at, why, meant }] = group;
        yield {
          at,
          message: `${capitalize(why)}, so Assay denies every call to ${series(unique(group.map(({ tool }) => tool)), "and", 3)}. ${didYouMean(meant, "Correct the schema.")}`,
          fixes: [meant !== undefined && unsafeFix(`Change to ${quote(meant)}`, set(at, meant))],
        };
      }
    },
  },
};
