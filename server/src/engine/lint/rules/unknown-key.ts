import { choices, didYouMean, quote } from "../../base/wording";
import { move, remove, rename } from "../../syntax/edit/operations";
import { intendedKey } from "../../syntax/validation/intent";
import { ignoredBy, renameTo } from "../../syntax/validation/phrases";
import { schemaAt } from "../../syntax/validation/schema";
import { schemaNamed } from "../../syntax/validation/validate";
import { unsafeFix, type Rule } from "../rule";

export const unknownKey: Rule = {
  id: "unknown-key",
  severity: "error",
  summary: "A key has no meaning where it stands.",
  doc: `In a policy, session or configuration, an unknown key is an error and the file does not load: a protection that was
silently ignored would be worse. Keys that start with \`x-\` are yours to use.

In a trust annotation, which has only three members, it is a warning. In a tool's \`annotations\` it is an info, unless
it has a prefix.

An agent manifest refuses any unknown key. Assay 5 drops one, and says nothing if it is at the root. In an Assay policy it is a warning, unless it
starts with \`x-\` or holds an anchor that is used. Assay 6 [refuses it](refused-by-assay-6.md).`,
  example: {
    bad: `
labelwright: policy/v1
taint_policy:
  untrusted_source: ["mcp://web/*"]`,
    good: `
labelwright: policy/v1
taint_policy:
  untrusted_sources: ["mcp://web/*"]`,
  },
  checks: {
    *formatProblem(problem) {
      const { kind, node, owner } = problem;
      if (kind !== "unknown") return;
      const meant = intendedKey(node.name, owner);
      const known = `The keys are ${choices(Object.keys(owner.properties ?? {}))}`.replace(/ or (?!.* or )/, " and ");
      const stranger = `${quote(node.name)} is not a key of this ${owner.title ?? "object"}`;
      if (owner["x-unknown"] === undefined) {
        const own = owner.patternProperties && `x-${node.name}`;
        yield {
          at: node,
          part: "key",
          message: `${stranger}, so the file does not load. ${didYouMean(meant, own ? `${known}; your own must start with "x-".` : `${known}.`)}`,
          fixes: meant
            ? [renameTo(node, meant, owner)]
            : [
                own !== undefined &&
                  !node.sibling(own).exists &&
                  unsafeFix(`Rename to ${quote(own)}`, rename(node, own)),
                unsafeFix(`Remove ${quote(node.name)}`, remove(node)),
              ],
        };
      } else if (owner["x-unknown"] === "note" && !meant && !/[/.:]|^x-/.test(node.name)) {
        yield {
          at: node,
          part: "key",
          severity: "info",
          message: `${quote(node.name)} is not a hint that MCP defines, and some clients drop it. Data of your own survives in "_meta", under a prefix.`,
        };
      } else if (problem.reader && node.path.length === 2 && schemaAt(schemaNamed("assayPolicy"), [node.name])) {
        const target = node.parent?.sibling(node.name) ?? node;
        yield {
          at: node,
          part: "key",
          severity: "warning",
          message: `${stranger}, so ${ignoredBy(problem)}. It belongs at the root.`,
          fixes: [!target.exists && unsafeFix("Move it to the root", ...move(node, target))],
        };
      } else if (owner["x-unknown"] === "warn" && !meant) {
        yield {
          at: node,
          part: "key",
          severity: "warning",
          message: `${stranger}, so ${ignoredBy(problem)}. ${known}.`,
          fixes: [unsafeFix(`Remove ${quote(node.name)}`, remove(node))],
        };
      }
    },
  },
};
