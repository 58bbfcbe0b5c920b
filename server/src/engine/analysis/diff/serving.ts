import { anyPattern } from "../../base/patterns";
import type { Unread } from "../../base/unread";
import { sourceFileOf } from "../../source/reading/source-file";
import type { Document } from "../../syntax/document/document";
import { childOf, type Span } from "../../syntax/document/syntax";

/**
 * Catches tools that the source reader misses. It cannot always tell whether a registration serves a table that it has
 * read, or other tools. With two versions it can: a new registration that brings no new tool must serve tools that were
 * not read.
 */

/** A tool that is added to an `agent` belongs to an agent framework, and no MCP server serves it. */
const REGISTERING_CALL = /(?<!agent)\.(registerTool|add_tool|AddTools?|addTools?|tool)\(/;
const REGISTERING_DECORATOR = /^[ \t]*@(?!\w*agent)\w+\.tool\b/;
const REGISTRATION = anyPattern([REGISTERING_CALL, REGISTERING_DECORATOR], "gim");
const LISTING_HANDLER = /[Hh]andler\(\s*(ListToolsRequestSchema|["']tools\/list)/;
const LISTING_DECORATOR = /@\w+\.list_tools\(/;
const LISTING = anyPattern([LISTING_HANDLER, LISTING_DECORATOR], "g");
const JOINS_LISTS = /\.(concat|extend)\(|\+= |\s\+ await /g;
const SPREADS_A_LIST = /(\.\.\.|(?<=[[,]\s*)\*)(?=[\w(])/g;
const COMMENT_OR_DOCSTRING = /^[ \t]*(\/\/|#|\/?\*).*|"""[^]*?"""/gm;
const END_OF_PYTHON_FUNCTION = /\n[ \t]*@|\n\s*\n\S|$/;

/** A place that adds tools to a server, and at which no tool was read. */
interface Site {
  path: string;
  line: number;
  code: string;
}

export interface Serving {
  sites: Site[];
  /** How many of the tools that were read are declared away from any registration, as in a table. */
  toolsElsewhere: number;
}

function endOfCall(text: string, start: number): number {
  let depth = 0;
  for (let offset = start; offset < text.length; offset++) {
    if (text[offset] === "(") depth++;
    else if (text[offset] === ")" && --depth === 0) return offset + 1;
    else if (text[offset] === "\n" && depth === 0) return offset;
  }
  return text.length;
}

const overlap = (a: Span, b: Span): boolean => a.start < b.end && b.start < a.end;

/** The places where a hand-written answer to `tools/list` takes in one more list. */
function joinsIn(text: string, tools: readonly Span[]): Span[] {
  return [...text.matchAll(LISTING)].flatMap(({ 0: sign, index: start }) => {
    const end = sign.startsWith("@")
      ? start + text.slice(start).search(END_OF_PYTHON_FUNCTION)
      : endOfCall(text, start);
    const spansOf = (pattern: RegExp): Span[] =>
      [...text.slice(start, end).matchAll(pattern)]
        .map(({ index }) => ({ start: start + index, end: start + index + 1 }))
        .filter((span) => !tools.some((tool) => overlap(tool, span)));
    // The first `...list` is not counted, because a handler that adds a second list has to spread its own one too.
    return [...spansOf(JOINS_LISTS), ...spansOf(SPREADS_A_LIST).slice(1)];
  });
}

export function servingIn(document: Document): Serving {
  const { path, lines } = document;
  const text = document.text.replace(COMMENT_OR_DOCSTRING, (comment) => " ".repeat(comment.length));
  const tools = (sourceFileOf(document)?.tools ?? []).flatMap((tool) =>
    tool && typeof childOf(tool.syntax, "name")?.syntax.value === "string" ? [tool.syntax] : [],
  );
  const calls = [...text.matchAll(REGISTRATION)].map(({ index }) => ({ start: index, end: endOfCall(text, index) }));
  const unexplained = [...calls.filter((call) => !tools.some((tool) => overlap(tool, call))), ...joinsIn(text, tools)];
  return {
    sites: unexplained.map(({ start }) => ({
      path,
      line: lines.positionAt(start).line + 1,
      code: text.slice(lines.lineStartAt(start), lines.lineEndAt(start)).trim(),
    })),
    toolsElsewhere: tools.filter((tool) => !calls.some((call) => overlap(tool, call))).length,
  };
}

/** The new places that serve tools, unless at least as many new tools were read, which would explain them. */
export function unexplainedServing(before: readonly Serving[], after: readonly Serving[]): Unread[] {
  const sitesOf = (files: readonly Serving[]): Site[] => files.flatMap(({ sites }) => sites);
  const toolsOf = (files: readonly Serving[]): number => files.reduce((sum, file) => sum + file.toolsElsewhere, 0);
  const oldSites = sitesOf(before);
  const sites = sitesOf(after);
  if (sites.length - oldSites.length <= Math.max(toolsOf(after) - toolsOf(before), 0)) return [];
  const fresh = sites.filter(({ code }) => !oldSites.some((old) => old.code === code));
  const problem = "this code is new and serves tools, but which ones cannot be read";
  return (fresh.length > 0 ? fresh : sites).map(({ path, line }) => ({ kind: "tools", path, line, problem }));
}
