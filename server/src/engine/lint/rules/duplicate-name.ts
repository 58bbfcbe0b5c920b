import isEqual from "fast-deep-equal";
import { groupBy } from "../../base/collections";
import { quote } from "../../base/wording";
import type { Tool } from "../../mcp/definitions/tool";
import { lineOf } from "../../syntax/document/locate";
import { remove } from "../../syntax/edit/operations";
import { safeFix, type Rule } from "../rule";

function hasDistinctNames(tools: readonly Tool[]): boolean {
  return new Set(tools.map(({ name }) => name)).size === tools.length;
}

export const duplicateName: Rule = {
  id: "duplicate-name",
  severity: "warning",
  summary: "Two tools in one list have the same name.",
  doc: `A call names its tool, so one of the two cannot be reached, and the one that was reviewed may not be the one that runs.
Names are case-sensitive. Separate \`.snap\` files may share a name, as they do for a tool behind a feature flag.

An agent manifest may list a ref twice, but the tool is then privileged if either copy says so, which is easy to miss.`,
  example: {
    bad: `
- { name: search, description: Searches notes., inputSchema: { type: object } }
- { name: search, description: Searches the web., inputSchema: { type: object } }`,
    good: `
- { name: search_notes, description: Searches notes., inputSchema: { type: object } }
- { name: search_web, description: Searches the web., inputSchema: { type: object } }`,
  },
  checks: {
    *agent({ tools }) {
      for (const [ref, [first, ...others]] of groupBy(tools, (tool) => tool.get("ref").string)) {
        for (const copy of ref === undefined ? [] : others)
          yield {
            at: copy.get("ref"),
            message: `The entry on line ${lineOf(first)} also declares ${quote(ref)}, and the tool is privileged if either says so. Merge the two.`,
            fixes: [isEqual(copy.value, first.value) && safeFix("Remove this identical copy", remove(copy))],
          };
      }
    },

    *toolList({ tools }) {
      if (hasDistinctNames(tools)) return;
      for (const [name, [first, ...others]] of groupBy(tools, (tool) => tool.name)) {
        for (const { written } of name === undefined ? [] : others) {
          yield {
            at: written.get("name"),
            message: `The tool on line ${lineOf(first.written.get("name"))} is also named ${quote(name)}, and a client keeps only one of them. Rename or remove one.`,
            fixes: [
              isEqual(written.value, first.written.value) && safeFix("Remove this identical copy", remove(written)),
            ],
          };
        }
      }
    },
  },
};
