import { contentsOf } from "../../formats/files/contents";
import { isUnreadable } from "../../formats/files/files";
import { sourceFileOf } from "../../source/reading/source-file";
import { Node } from "../../syntax/document/document";
import type { Rule } from "../rule";

const WAY_OUT =
  'Describe the function that declares them under "source" in the configuration, or pair a captured manifest with this code.';

export const unreadTools: Rule = {
  id: "unread-tools",
  severity: "warning",
  summary: "Code serves tools that cannot be read without running it, so they are not checked.",
  doc: `Tools may come from an OpenAPI file or from another server, or have names that are computed at run time. This is said once for
each package, where the tools are served. [Source code](../source.md#where-reading-fails) has the ways out.

A tool of which only the name is unknown is an info, and so is code that lies past one of the [limits](../source.md#limits).`,
  example: {
    file: "server.ts",
    bad: `
for (const operation of await loadOperations()) server.registerTool(operation.id, { description: operation.summary }, run);`,
    good: `
for (const name of ["list_notes", "list_tags"]) server.registerTool(name, { annotations: { readOnlyHint: true, openWorldHint: false } }, run);`,
  },
  checks: {
    *document({ document, configs }, { files }) {
      const root = document.roots[0] ?? new Node(document, 0, null);
      for (const { kind, span, reason } of sourceFileOf(document)?.leftOut ?? []) {
        const place = {
          at: root,
          span: { start: span.start, end: Math.min(span.end, document.lines.lineEndAt(span.start)) },
        };
        if (kind === "limit")
          yield {
            ...place,
            severity: "info",
            message: `This code is not read to its end, because ${reason}. Any tool that only it declares is left out.`,
          };
        else if (kind === "name")
          yield {
            ...place,
            severity: "info",
            message:
              "This tool's name is computed when the code runs. The tool is checked, but `extract` and policies leave it out.",
          };
        else if (kind === "all" && sourceFileOf(document)?.tools.some(Boolean))
          yield {
            ...place,
            message:
              "Every tool's name is computed when the code runs. The tools are checked, but `extract`, `diff` and policies need their names; pair a captured manifest with this code.",
          };
        else
          yield {
            ...place,
            message: `This code serves tools ${kind === "all" ? "of which none can" : "that cannot"} be read without running it, so they are not checked. ${WAY_OUT}`,
          };
      }
      for (const at of configs.flatMap((config) => config.get("source").get("manifests").members())) {
        const manifest = at.string === undefined ? undefined : files.open(document, at.string);
        const problem =
          manifest &&
          (isUnreadable(manifest)
            ? manifest.problem
            : contentsOf(manifest).toolCount === 0 && "holds no tool definitions");
        if (problem)
          yield {
            at,
            message: `${at.string} ${problem}, so nothing is paired with ${at.name}. The path is relative to this file.`,
          };
      }
    },
  },
};
