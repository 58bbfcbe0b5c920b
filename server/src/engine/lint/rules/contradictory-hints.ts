import { asList, type Json } from "../../base/json";
import { quote } from "../../base/wording";
import { seemsToRead, strongestClue } from "../../mcp/behaviour/clues";
import type { Node } from "../../syntax/document/document";
import { set } from "../../syntax/edit/operations";
import { becomeWriter } from "../../mcp/behaviour/becoming-writer";
import { fix, unsafeFix, type Report, type Rule } from "../rule";

const says = (node: Node, ...words: Json[]): boolean => asList(node.value).some((value) => words.includes(value));

interface Clash {
  lax: Node;
  strict: Node;
  /** The value of `lax` that would agree with `strict`. */
  instead: Json;
  harm: string;
  safe?: boolean;
}

/** Reports two claims that cannot both hold. The fix changes the lax one, because that only makes hosts more careful. */
function clash({ lax, strict, instead, harm, safe = true }: Clash): Report {
  const message = `${quote(lax.name)} is ${quote(lax.value)}, but ${quote(strict.name)} is ${quote(strict.value)}. ${harm} Correct whichever is wrong.`;
  return {
    at: lax,
    message,
    fixes: [fix(`Change ${quote(lax.name)} to ${quote(instead)}`, { safe }, set(lax, instead))],
  };
}

export const contradictoryHints: Rule = {
  id: "contradictory-hints",
  severity: "warning",
  summary: "A tool's hints contradict each other or its action metadata.",
  doc: `Hosts differ in which hint they read, so some treat the tool as harmless and others do not.

| This | Contradicts |
|---|---|
| \`readOnlyHint: true\` | \`destructiveHint: true\`; an \`outcome\` of \`consequential\` or \`irreversible\` |
| \`outcome: benign\` | \`destructiveHint: true\` |
| \`openWorldHint: false\` | a \`destination\` of \`external\` or \`public\` |

Some SDKs write \`destructiveHint: true\` on every tool, because it is the default. Where the name and description agree that
the tool only reads, \`readOnlyHint: true\` beside it is only an info.`,
  example: {
    bad: `
name: sync
inputSchema: { type: object }
annotations: { readOnlyHint: true, destructiveHint: true }`,
    good: `
name: sync
inputSchema: { type: object }
annotations: { readOnlyHint: false, destructiveHint: true }`,
  },
  checks: {
    *tool(tool) {
      const readOnly = tool.hint("readOnlyHint");
      const destructive = tool.hint("destructiveHint");
      const openWorld = tool.hint("openWorldHint");
      const outcome = tool.actionMetadata.get("outcome");
      const destination = tool.actionMetadata.at(["inputMetadata", "destination"]);
      const unasked = "A host that reads only the first runs the tool without asking.";

      if (readOnly.value === true && says(outcome, "consequential", "irreversible"))
        yield clash({ lax: readOnly, strict: outcome, instead: false, harm: unasked });
      else if (readOnly.value === true && destructive.value === true) {
        const reads = seemsToRead(tool);
        const { fixes = [], ...report } = clash({
          lax: readOnly,
          strict: destructive,
          instead: false,
          harm: reads ? "A host that reads only the second asks before every call." : unasked,
          safe: strongestClue(tool) !== undefined,
        });
        yield {
          ...report,
          severity: reads ? "info" : "warning",
          fixes: [
            ...fixes.map((own) => own && { ...own, operations: becomeWriter(tool) }),
            unsafeFix('Change "destructiveHint" to false', set(destructive, false)),
          ],
        };
      }
      if (readOnly.value !== true && destructive.value === true && outcome.value === "benign")
        yield clash({ lax: outcome, strict: destructive, instead: "consequential", harm: unasked });
      if (openWorld.value === false && says(destination, "external", "public"))
        yield clash({
          lax: openWorld,
          strict: destination,
          instead: true,
          harm: "A host that reads only the first lets private data out.",
        });
    },
  },
};
