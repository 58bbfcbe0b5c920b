import { giveKinds, missingKindsOf } from "../../../analysis/source-kinds/missing-kinds";
import { groupBy } from "../../../base/collections";
import { quote, series } from "../../../base/wording";
import { unsafeFix, type Rule } from "../../rule";

const WITHOUT_KIND = {
  path: ["a path", 'one file has many spellings, such as "a", "./a" and "/project/a"'],
  url: ["a URL", 'a glob for one host also matches "https://evil.example/" followed by its name'],
  address: ["a mail address", 'a value such as "Ana <ana@corp.example>" is unclear'],
  command: ["a shell line", '"git *" also matches "git log; rm -r ~"'],
};

export const missingKind: Rule = {
  id: "missing-kind",
  severity: "warning",
  summary: "A policy relies on an argument that looks like a path, URL, address or command, and gives it no kind.",
  doc: `Without a kind, a value is compared as plain text, so another spelling of the same file or host gets another decision.
With one, it is parsed first. A policy relies on an argument that it names in \`when\`, a template, \`recipients\` or \`unless_vouched\`.

The kind is guessed from the tool's schema, or else from the names of the argument, the tool and the server. A doubtful guess is not reported, and nor is a
\`policy/v1\`, which has no kinds.

The fix also rewrites the policy's globs where they have an exact new form, such as \`./src/*\` for \`src/*\`.
[unmatchable-glob](unmatchable-glob.md) then reports those that cannot match.`,
  example: {
    bad: `
labelwright: policy/v2
tools:
  - { match: mcp://files/read_file, when: { path: "secrets/*" }, forbidden: true }`,
    good: `
labelwright: policy/v2
tools:
  - { match: mcp://files/read_file, arguments: { path: path } }
  - { match: mcp://files/read_file, when: { path: "./secrets/*" }, forbidden: true }`,
  },
  checks: {
    *policy(policy) {
      if (!policy.rules.dialect.readsItems) return;
      const places = groupBy(missingKindsOf(policy), ({ mention, pointer, kind }) => mention.node.id + pointer + kind);
      for (const missing of places.values()) {
        const { mention, kind } = missing[0];
        const [noun, harm] = WITHOUT_KIND[kind];
        const refs = missing.map(({ target }) => target.ref);
        yield {
          at: mention.node,
          part: mention.form === "key" ? "key" : "value",
          message: `${quote(mention.text)} of ${series(refs, "and", 3)} looks like ${noun}, but has no kind. As plain text, ${harm}. Give it the kind "${kind}" under "arguments".`,
          fixes: [unsafeFix(`Give ${quote(mention.text)} the kind "${kind}"`, ...giveKinds(policy, missing))],
        };
      }
    },
  },
};
