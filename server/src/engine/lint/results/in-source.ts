import { memoize } from "../../base/collections";
import type { Contents } from "../../formats/files/contents";
import type { ToolFacts } from "../../mcp/definitions/restricted-kinds";
import type { Tool } from "../../mcp/definitions/tool";
import { toolsDeclaredIn } from "../../source/labelling/label-tools";
import type { Primitive } from "../../source/lowering/terms";
import { factsIn } from "../../source/program/conditions";
import type { Place } from "../../source/program/values";
import type { DeclaredTool } from "../../source/reading/server-code";
import { sourceFileOf } from "../../source/reading/source-file";
import type { LaxResult } from "../../source/results/scenarios";
import { dataWaysOf, type ResultSummary, type Step, type Way } from "../../source/results/summary";
import { type Document, Node } from "../../syntax/document/document";
import type { Span } from "../../syntax/document/syntax";
import { writeCode } from "../../syntax/edit/code-writing";
import { unsafeFix, type Report } from "../rule";

/** What the rules about results read in source code, and how they point into it. */

/** A tool's handler, or a function that labels a result for no known tool. */
export interface Handler {
  name: string;
  document: Document;
  summary: ResultSummary;
  /** The ways in which it returns data. */
  ways: Way[];
  /** Absent for a function that belongs to no known tool. */
  of?: { tool: Tool; declared: DeclaredTool; facts: ToolFacts };
}

/**
 * The forge that a file serves, if its text tells. Only GitLab can be told, because Go's imports name GitHub whatever the
 * file serves.
 */
const onlyForgeIn = memoize(({ text }: Document) => (/gitlab/i.test(text) && !/github/i.test(text) ? "gitlab" : ""));

/** Returns nothing if the tool's handler was not found. */
export function handlerOf(tool: Tool, declared: DeclaredTool): Handler | undefined {
  const summary = declared.results();
  if (!summary) return undefined;
  const { server } = declared;
  const { document } = tool.node;
  const ways = dataWaysOf(summary);
  const facts = {
    name: tool.name ?? "",
    serverName: [server.name(), onlyForgeIn(document)].join(" "),
    definitions: [tool],
    siblings: server.toolNames,
    readsRepository: factsIn(...ways.map((way) => way.private.lax)).some(
      ({ meaning }) => meaning.noun === "repository",
    ),
  };
  return { name: tool.subject, document, summary, ways, of: { tool, declared, facts } };
}

/** The handlers and functions of a file that may label a result. */
export const handlersIn = memoize(({ document }: Contents): Handler[] => {
  const ofTools = toolsDeclaredIn(document).flatMap(
    ({ tool, declared }) => (declared.mayLabel() && handlerOf(tool, declared)) || [],
  );
  const loose = sourceFileOf(document)?.looseFunctions() ?? [];
  return [...ofTools, ...loose.map(({ name, summary }) => ({ name, document, summary, ways: dataWaysOf(summary) }))];
});

export interface Blame {
  /** The steps from the handler to what is wrong. The last of them that lies in the tool's own file is underlined. */
  chain: Step[];
  /** A value to write at the last step. */
  repair?: { title: string; value: Primitive };
}

export function reportOn({ document, of }: Handler, { chain, repair }: Blame, message: string): Report {
  const file = sourceFileOf(document);
  const shown = chain.findLast(({ path }) => path === file?.path);
  // A call is underlined up to the end of its first line.
  const span: Span | undefined = shown
    ? { start: shown.start, end: Math.min(shown.end, document.lines.lineEndAt(shown.start)) }
    : of?.declared.anchor;
  const edits = shown && shown === chain.at(-1) && repair ? [editOf(document, shown, repair.value)] : [];
  return {
    at: of?.tool.node ?? new Node(document, document.roots.length, null),
    span,
    message,
    related: chain.length > 1 || !shown ? file?.placesOf({ chain }) : undefined,
    fixes: [repair && edits.length > 0 && { ...unsafeFix(repair.title), edits }],
  };
}

function editOf(document: Document, { start, end }: Place, value: Primitive): Span & { text: string } {
  return { start, end, text: writeCode(document, value ?? null, document.text.slice(start, end)) };
}

/** Blames the place where a lax label is decided, and offers to make it strict there. */
export function blameLabel({ way, site }: Pick<LaxResult, "way" | "site">, strictWord: string): Blame {
  if (!site) return { chain: [{ ...way.at, message: "returns the result" }] };
  const repair =
    site.strictValue === undefined ? undefined : { title: `Always label it ${strictWord}`, value: site.strictValue };
  return { chain: [...site.chain, { ...site.at, message: "decides the label" }], repair };
}
