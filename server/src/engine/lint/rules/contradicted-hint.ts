import type { Hint } from "../../mcp/definitions/tool";
import { changesSomething, type HandlerEffect } from "../../source/handlers/effects";
import { toolsDeclaredIn } from "../../source/labelling/label-tools";
import { sourceFileOf } from "../../source/reading/source-file";
import { set } from "../../syntax/edit/operations";
import { becomeWriter } from "../../mcp/behaviour/becoming-writer";
import { unsafeFix, type Rule } from "../rule";

interface Claim {
  hint: Hint;
  value: boolean;
  says: string;
  harm: string;
  isBrokenBy: (effect: HandlerEffect) => boolean;
}

const CLAIMS: Claim[] = [
  {
    hint: "readOnlyHint",
    value: true,
    says: "is marked read-only",
    harm: "Hosts run such tools without asking",
    isBrokenBy: changesSomething,
  },
  {
    hint: "destructiveHint",
    value: false,
    says: "promises only to add",
    harm: "Hosts then ask less before data is lost",
    isBrokenBy: ({ kind }) => kind === "destroys",
  },
  {
    hint: "openWorldHint",
    value: false,
    says: "is marked as keeping to a closed world",
    harm: "Hosts then take it that nothing can leave",
    isBrokenBy: ({ kind }) => kind === "fetches",
  },
];

export const contradictedHint: Rule = {
  id: "contradicted-hint",
  severity: "warning",
  summary: "A tool's handler does what one of its hints rules out.",
  doc: `The handler is followed through the project's own functions, and the finding lists the calls that lead to what it does.

| Hint | Is contradicted by a handler that |
|---|---|
| \`readOnlyHint: true\` | writes a file, sends a request that changes something, calls a client's create, update or delete, or runs the caller's SQL, GraphQL, pipeline or command |
| \`destructiveHint: false\` | deletes something, or runs the caller's SQL, GraphQL, pipeline or command |
| \`openWorldHint: false\` | fetches the caller's URL |

A POST that only searches, a cache, a log, a temporary file, signing in and a fixed command are not writes. Nor is the caller's
statement, once the handler has checked it or opened a read-only transaction. A check that only a setting switches on does not
count, since the hint is sent either way. Deleting a file or a record that the caller names always counts, a log included.`,
  example: {
    file: "server.ts",
    bad: `
server.registerTool("get_report", { annotations: { readOnlyHint: true } }, async ({ path }) => {
  await fs.writeFile(path, await report());
});`,
    good: `
server.registerTool("get_report", { annotations: { readOnlyHint: false } }, async ({ path }) => {
  await fs.writeFile(path, await report());
});`,
  },
  checks: {
    *document({ document }) {
      for (const { tool, declared } of toolsDeclaredIn(document)) {
        const isReadOnly = tool.hint("readOnlyHint").value === true;
        for (const { hint, value, says, harm, isBrokenBy } of CLAIMS) {
          const at = tool.hint(hint);
          if (at.value !== value || (isReadOnly && hint === "destructiveHint")) continue;
          const effect = declared.effects()?.find(isBrokenBy);
          if (!effect) continue;
          yield {
            at,
            message: `${tool.subject} ${says}, but its handler ${effect.says}. ${harm}; set "${hint}" to ${!value}.`,
            related: sourceFileOf(document)?.placesOf(effect),
            fixes: [
              unsafeFix(`Change to ${!value}`, ...(hint === "readOnlyHint" ? becomeWriter(tool) : [set(at, !value)])),
            ],
          };
        }
        const stop = isReadOnly && declared.effects()?.find(({ kind }) => kind === "unfollowed");
        if (stop)
          yield {
            at: tool.hint("readOnlyHint"),
            severity: "info",
            message: `The handler of ${tool.subject} ${stop.says}, so this hint is only partly checked.`,
            related: sourceFileOf(document)?.placesOf(stop),
          };
      }
    },
  },
};
