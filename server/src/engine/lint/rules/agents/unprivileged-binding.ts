import { manifestWith } from "../../../formats/agents/example";
import { remove, set } from "../../../syntax/edit/operations";
import { safeFix, unsafeFix, type Rule } from "../../rule";

export const unprivilegedBinding: Rule = {
  id: "unprivileged-binding",
  severity: "error",
  summary: "An agent manifest has `binding_params` on a tool that is not privileged.",
  doc: `Only a privileged tool gets a transaction token, and agentic-auth refuses a manifest that binds the parameters of any other.`,
  example: {
    bad: manifestWith("  tools: [{ ref: mcp://bank/close, data_classes: [accounts], binding_params: [/id] }]"),
    good: manifestWith(
      "  tools: [{ ref: mcp://bank/close, data_classes: [accounts], privileged: true, binding_params: [/id] }]",
    ),
  },
  checks: {
    agent: ({ unprivilegedBindings }) =>
      unprivilegedBindings.map((at) => ({
        at,
        part: "key",
        message: `This tool is not privileged, so it gets no token to bind and the manifest is refused. Make it privileged, or remove "binding_params".`,
        fixes: [
          !at.sibling("privileged").exists || at.sibling("privileged").value === false
            ? safeFix("Make it privileged", set(at.sibling("privileged"), true))
            : undefined,
          unsafeFix('Remove "binding_params"', remove(at)),
        ],
      })),
  },
};
