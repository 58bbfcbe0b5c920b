import { suggestionFor } from "../../base/spelling";
import { quote, series } from "../../base/wording";
import { refOf } from "../../formats/files/step";
import { violationsOf } from "../../mcp/json-schema/conformance";
import { isRounded } from "../../monitor/items/plain";
import { sourceOf } from "../../syntax/document/locate";
import { set } from "../../syntax/edit/operations";
import { unsafeFix, type Rule } from "../rule";

export const invalidArguments: Rule = {
  id: "invalid-arguments",
  severity: "warning",
  summary: "A step's arguments break the tool's `inputSchema`.",
  doc: `The real server would refuse the call, so the session tests something that cannot happen. \`format\` is not checked, no
\`$ref\` is fetched, and a schema that takes more than a second is reported instead of waited for.`,
  example: {
    bad: `
labelwright: session/v1
policy:
  servers:
    notes: { trust_labels: true, tools: [{ name: read, inputSchema: { type: object, required: [id], properties: { id: {} } } }] }
steps:
  - { call: mcp://notes/read, arguments: {} }`,
    good: `
labelwright: session/v1
policy:
  servers:
    notes: { trust_labels: true, tools: [{ name: read, inputSchema: { type: object, required: [id], properties: { id: {} } } }] }
steps:
  - { call: mcp://notes/read, arguments: { id: 7 } }`,
  },
  checks: {
    *session({ node: session, policy }) {
      for (const step of session.get("steps").items()) {
        const given = step.get("arguments");
        const target = policy.target(refOf(step).string ?? "");
        if (given.exists && !given.object) continue;
        for (const at of [...given.descendants()].filter(({ value }) => isRounded(value))) {
          const message = `${sourceOf(at)} is past 2^53, so its last digits may be lost, and no template is filled from it. Write it as a string.`;
          yield { at, message, fixes: [unsafeFix("Write it as a string", set(at, sourceOf(at)))] };
        }
        const verdicts = target.definitions.map(({ inputSchema }) =>
          violationsOf(given, inputSchema.object ?? {}, given.value ?? {}),
        );
        const [violations = []] = verdicts.sort((a, b) => a.length - b.length);
        const nameOf = (node: typeof given): string =>
          node.id === given.id ? "The arguments object" : quote(node.path.slice(given.path.length).join("/"));

        const missing = violations.filter(({ node }) => !node.exists && node.id !== given.id);
        if (missing.length > 0) {
          const message = `${target.name} requires ${series(missing.map(({ node }) => nameOf(node)))}, so the server would refuse this call. Add ${missing.length === 1 ? "it" : "them"} to the arguments.`;
          yield { at: given.exists ? given : refOf(step), message };
        }
        for (const { node, what, allowed = [] } of violations.filter((violation) => !missing.includes(violation))) {
          const meant = suggestionFor(
            node.string ?? "",
            allowed.filter((value) => typeof value === "string"),
          );
          yield {
            at: node.exists ? node : step,
            message: `${nameOf(node)} ${what}, so ${target.name} would refuse this call.`,
            fixes: [meant !== undefined && unsafeFix(`Change to ${quote(meant)}`, set(node, meant))],
          };
        }
      }
    },
  },
};
