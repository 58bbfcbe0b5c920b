import isEqual from "fast-deep-equal";
import { memoize, uniqueBy } from "../../base/collections";
import { quote } from "../../base/wording";
import { isDefinedIn, type Mention, mentionsIn } from "../../mcp/behaviour/mentions";
import { NearNames } from "../../mcp/behaviour/near-names";
import type { Tool } from "../../mcp/definitions/tool";
import type { Document } from "../../syntax/document/document";
import { set } from "../../syntax/edit/operations";
import { unsafeFix, type Report, type Rule } from "../rule";

/** An edit gives only the edited tool a new value, so the other tools' descriptions are not read again. */
const mentionsByValue = new WeakMap<object, ReturnType<typeof mentionsIn>>();

function mentionsOf(tool: Tool): ReturnType<typeof mentionsIn> {
  const value = tool.written.object ?? tool;
  const mentions = mentionsByValue.get(value) ?? mentionsIn(tool);
  mentionsByValue.set(value, mentions);
  return mentions;
}

const distinct = (mentions: Mention[]): Mention[] => uniqueBy(mentions, ({ path, name }) => `${path.join()} ${name}`);

function report(tool: Tool, { mention: { path, name }, meant }: Stale, lack: string): Report {
  const at = tool.node.at(path);
  const mended = (at.string ?? "").replace(new RegExp(`(?<![\\w-])${name}(?![\\w-])`, "g"), () => meant);
  return {
    at,
    message: `This names ${quote(name)}, but ${lack}, so a model that follows it makes a call that fails. Did you mean ${quote(meant)}?`,
    fixes: [unsafeFix(`Change to ${quote(meant)}`, set(at, mended))],
  };
}

let lastNames = new NearNames([]);

/** The index of a server's tool names. It stays the same object until a tool is renamed, so the look-ups in `lookedUp` stay valid. */
const namesOf = memoize((served: readonly Tool[]): NearNames => {
  const names = served.map(({ name }) => name ?? "");
  if (!isEqual(names, lastNames.names)) lastNames = new NearNames(names);
  return lastNames;
});

/** Which near names count. A name with another verb counts only where every tool of the server is known. */
type Likeness = "spelling" | "spelling or verb";

interface Stale {
  mention: Mention;
  meant: string;
}

function staleIn(tool: Tool, mentions: Mention[], names: NearNames, likeness: Likeness): Stale[] {
  return distinct(mentions.filter(({ name }) => !names.has(name))).flatMap((mention) => {
    const meant =
      names.respelt(mention.name) ?? (likeness === "spelling or verb" ? names.reworded(mention.name) : undefined);
    return meant === undefined || meant === tool.name || isDefinedIn(tool, mention.name) ? [] : [{ mention, meant }];
  });
}

const lookedUp = new WeakMap<Mention[], { names: NearNames; stale: Stale[] }>();

function* missingTools(
  tools: readonly Tool[],
  served: () => readonly Tool[] | undefined,
  likeness: Likeness,
): Iterable<Report> {
  for (const tool of tools) {
    const mentions = mentionsOf(tool).tools;
    const all = mentions.length > 0 && served();
    if (!all) continue;
    const names = namesOf(all);
    if (lookedUp.get(mentions)?.names !== names)
      lookedUp.set(mentions, { names, stale: staleIn(tool, mentions, names, likeness) });
    for (const found of lookedUp.get(mentions)?.stale ?? []) yield report(tool, found, "there is no such tool");
  }
}

/** Turns warnings into infos in source code, where too many of them were false on real servers. */
function* asInfosInSource({ lifted }: Document, reports: Iterable<Report>): Iterable<Report> {
  for (const found of reports) yield lifted ? { ...found, severity: "info" } : found;
}

export const staleReference: Rule = {
  id: "stale-reference",
  severity: "warning",
  summary: "A description names a tool or an argument that does not exist, though a similar one does.",
  doc: `After a rename, the old name often stays in a description, and models go on calling it.

A name counts where the text treats it as a tool ("call \`search_job\` first") or as one of the tool's own arguments ("pass
\`userId\`", or a line under \`Args:\`). It is reported only if an existing name differs from it by a slip, a plural, its case, the
order of its words, or a verb such as \`get\` for \`list\`. Any other name may belong to another server, and passes.
So does one that the text itself calls removed, renamed or another server's.

Tools are looked up only where the whole list is known. In source code they are looked up in the same file, and a different verb passes.
There a finding is only an info, because on real servers' source fewer than nine in ten were true.`,
  example: {
    bad: `
- name: run_job
  description: Runs a job. Call search_job first to find its id.
  inputSchema: { type: object }
- { name: search_jobs, inputSchema: { type: object } }`,
    good: `
- name: run_job
  description: Runs a job. Call search_jobs first to find its id.
  inputSchema: { type: object }
- { name: search_jobs, inputSchema: { type: object } }`,
  },
  checks: {
    *tool(tool) {
      const mentions = mentionsOf(tool).arguments;
      if (mentions.length === 0) return;
      const names = new NearNames(tool.arguments.map(({ name }) => name));
      const stale = staleIn(tool, mentions, names, "spelling");
      const reports = stale.map((found) => report(tool, found, `${tool.subject} has no such argument`));
      yield* asInfosInSource(tool.node.document, reports);
    },

    toolList: ({ tools, node }, served) =>
      node.document.lifted ? [] : missingTools(tools, served, "spelling or verb"),

    document({ document, toolLists }) {
      const tools = document.lifted ? toolLists.flatMap((list) => list.tools) : [];
      return asInfosInSource(
        document,
        missingTools(tools, () => tools, "spelling"),
      );
    },
  },
};
