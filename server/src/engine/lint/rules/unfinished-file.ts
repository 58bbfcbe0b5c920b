import { Node } from "../../syntax/document/document";
import type { Rule } from "../rule";

const WANTED: Record<string, string> = {
  tools: 'A manifest lists tools, each with a "name" and an "inputSchema".',
  policy: 'A flow policy starts with "labelwright: policy/v2", or "policy/v1".',
  session: 'A session starts with "labelwright: session/v1".',
};

export const unfinishedFile: Rule = {
  id: "unfinished-file",
  severity: "error",
  summary: "A file is named like a manifest, policy or session, but holds none.",
  doc: `A file that was emptied or cut off would otherwise pass, with nothing in it checked. The rule applies to files named
\`*.tools.*\`, \`*.policy.*\` or \`*.session.*\`, to snapshots in \`__toolsnaps__\`, and to files that the configuration's \`kinds\` names.
A well-formed file of another program is left alone, whatever its name. The rule also reports the rest of a policy or session
that a stray \`---\` has cut off.`,
  example: {
    file: "notes.tools.yaml",
    bad: "tools:",
    good: `
tools:
  - { name: ping, inputSchema: { type: object } }`,
  },
  checks: {
    *document({ document, damage, policies, sessions, kind = "" }) {
      for (const root of [...policies, ...sessions])
        if (!root.parent && root.rootIndex > 0 && !root.has("labelwright") && document.format === "yaml")
          yield {
            at: root,
            message:
              'The "---" above starts a new YAML document, so this is no part of what comes before. Remove that line, or give this document its own "labelwright" key.',
          };
      if (damage === undefined || document.problems.length > 0) return;
      yield {
        at: document.roots[0] ?? new Node(document, 0, null),
        message: `The file ${damage}, so nothing in it is checked. ${WANTED[kind] ?? "Restore or delete it."}`,
      };
    },
  },
};
