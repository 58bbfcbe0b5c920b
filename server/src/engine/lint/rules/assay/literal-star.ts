import { quote } from "../../../base/wording";
import { TOOL_LISTS, type ToolListName } from "../../../formats/assay/policy";
import type { StringNode } from "../../../syntax/document/string-node";
import { set } from "../../../syntax/edit/operations";
import { unsafeFix, type Report, type Rule } from "../../rule";

const HARMS: Record<ToolListName, string> = {
  allow: "it allows nothing",
  deny: "it blocks nothing",
  approval_required: "no call needs approval by it",
  restrict_scope: "it restricts nothing",
  redact_args: "it redacts nothing",
};

function inPattern({ node, text }: StringNode, list: ToolListName): Report[] {
  const core = text.replace(/^\*+/, "").replace(/(?<!\*)\*+$/, "");
  const special = text.endsWith(".*") && !/[*?[\]^$|\\]/.test(core) ? undefined : /[*?[^$|\\]/.exec(core)?.[0];
  if (!special) return [];
  const [head = "", ...rest] = text.split("*");
  const wider = special === "*" ? [head && `${head}*`, rest.at(-1) && `*${rest.at(-1)}`] : [];
  return [
    {
      at: node,
      message: `Assay takes ${special === "*" ? "a star inside a pattern" : quote(special)} literally, so ${quote(text)} matches no real tool and ${HARMS[list]}. Only a star at either end is a wildcard; or list the names.`,
      fixes: wider.map(
        (pattern) =>
          !!pattern && !/[?[^$|\\]/.test(pattern) && unsafeFix(`Widen to ${quote(pattern)}`, set(node, pattern)),
      ),
    },
  ];
}

export const literalStar: Rule = {
  id: "literal-star",
  severity: "warning",
  summary: "Assay takes this wildcard literally.",
  doc: `In Assay's five lists of names, \`x*\`, \`*x\` and \`*x*\` match a prefix, a suffix and a substring. A star anywhere else matches
only itself, as do \`?\`, brackets and other regular-expression syntax: \`read_*_file\` does not match \`read_text_file\`. Class names and the keys of \`schemas\`, \`tool_pins\`,
\`tool_classes\` and \`constraints\` are never patterns.`,
  example: {
    bad: `
version: "2.0"
tools: { deny: ["delete_*_file"] }`,
    good: `
version: "2.0"
tools: { deny: ["delete_*"] }`,
  },
  checks: {
    *assay(policy) {
      for (const list of TOOL_LISTS) for (const pattern of policy.patterns(list)) yield* inPattern(pattern, list);
      for (const { node, part, text } of policy.exactNames.filter(({ text }) => text.includes("*")))
        yield {
          at: node,
          part,
          message: `Assay compares ${quote(text)} with whole names, so it applies to no tool. Write one entry for each tool.`,
        };
    },
  },
};
