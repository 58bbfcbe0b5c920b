import { choices, quote } from "../../base/wording";
import { remove } from "../../syntax/edit/operations";
import { coerced, offeredValues } from "../../syntax/validation/intent";
import { changeTo, sentences, subjectOf, typeNames } from "../../syntax/validation/phrases";
import { closedValues, typeOf } from "../../syntax/validation/schema";
import { fix, type Rule } from "../rule";

export const wrongType: Rule = {
  id: "wrong-type",
  severity: "error",
  summary: "A value has the wrong type.",
  doc: `The string \`"true"\` is not the boolean \`true\`, and \`null\` never means absent. Hosts differ in what they make of such
a value; a simulation reads a mistyped label as private and untrusted. In files that a Python serializer or gen-mcp wrote,
\`null\` does mean absent and is not reported.`,
  example: {
    bad: `
_meta:
  io.modelcontextprotocol/trust-annotations: { sensitive: "true" }`,
    good: `
_meta:
  io.modelcontextprotocol/trust-annotations: { sensitive: true }`,
  },
  checks: {
    *formatProblem(problem) {
      const { kind, node, schema, owner, pinned } = problem;
      if (kind !== "type" || node.value === undefined) return;
      const meant = coerced(node.value, schema);
      const optional =
        typeof node.key === "string" &&
        node.parent?.object !== undefined &&
        owner.properties !== undefined &&
        !owner.required?.includes(node.name);
      const removable = node.value === null && optional;
      const found =
        typeof node.value === "object"
          ? typeNames(typeOf(node.value))
          : `the ${typeOf(node.value)} ${quote(node.value)}`;
      const wanted = schema.enum ? choices(closedValues(schema)) : typeNames(schema.type);
      const candidates =
        meant === undefined
          ? [...offeredValues(schema), ...(schema["x-fill"] && node.value === null ? [schema["x-fill"]] : [])]
          : [meant];
      yield {
        at: node,
        message: sentences(
          `${subjectOf(problem)} is ${found}, but must be ${wanted}.`,
          schema["x-ifInvalid"],
          meant !== undefined && `Write ${quote(meant)}.`,
          removable && "Give it a value, or leave it out.",
        ),
        fixes: [
          // Removing a null is safe only in a tool, where it was meant as absent. In a policy, an empty value may be
          // unfinished.
          removable &&
            fix(
              `Remove ${quote(node.name)}`,
              { safe: !pinned && (owner.title === "tool" || owner.title === "annotations") },
              remove(node),
            ),
          ...candidates.map((value) => ({
            ...changeTo(problem, value),
            ...(value === schema["x-fill"] || removable ? { safe: false } : {}),
          })),
        ],
      };
    },
  },
};
