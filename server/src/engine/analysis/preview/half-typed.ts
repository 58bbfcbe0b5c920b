import { unique } from "../../base/collections";
import { contentsOf } from "../../formats/files/contents";
import type { Files } from "../../formats/files/files";
import { loadSession, type Session } from "../../formats/session";
import type { Document, Node } from "../../syntax/document/document";
import { childAt, lineOf } from "../../syntax/document/locate";
import { set } from "../../syntax/edit/operations";
import { validate } from "../../syntax/validation/validate";
import { changed } from "../what-if/what-if";

/** A session that is being typed, with notes in place of the steps that cannot be read yet. */
export interface Readable {
  /** The session in a copy of the document, in which at most one line is replaced, so that line numbers still hold. */
  session: Session;
  /** The numbers of the steps that are left out, in order. */
  unfinished: number[];
}

/** How many lines are tried as the half-typed one. Each costs a parse. */
const MOST_SUSPECTS = 6;
const CLOSED_STRINGS = /"(?:[^"\\]|\\.)*"|'[^']*'/g;
const OPENING_QUOTE = /(^|[\s[{,:])["']/;

/** The line, from 0, at which a document first fails to be data. */
function brokenLineOf(document: Document): number | undefined {
  const [syntax] = document.problems;
  if (syntax) return document.lines.positionAt(syntax.start).line;
  const [duplicate] = document.roots.flatMap(({ rootIndex }) => document.duplicateKeys(rootIndex));
  return duplicate && lineOf(duplicate.node) - 1;
}

/** What could stand on a half-typed line, likeliest first. If the line begins a step, an empty step keeps the others' numbers. */
function standInsFor(line: string): string[] {
  const [, indent = "", opening] = /^(\s*)(-|\{)?/.exec(line) ?? [];
  if (opening === "{") return ["{},", "{}", ",{}"].map((step) => indent + step);
  if (opening === "-") return [`${indent}- {}`, `${indent}- note:`];
  // A line with no indent is outside the steps, so nothing may stand in for it.
  return indent === "" ? [] : [""];
}

/**
 * The lines that may be the half-typed one. A parser reports an open bracket a little after its line, and an open quote
 * as late as the end of the file.
 */
function suspectsAbove({ lines }: Document, noticedAt: number): number[] {
  const above = Array.from({ length: noticedAt + 1 }, (_, back) => noticedAt - back);
  const opensQuote = (line: number): boolean => OPENING_QUOTE.test(lines.textOf(line).replace(CLOSED_STRINGS, ""));
  return unique([...above.filter(opensQuote).slice(0, MOST_SUSPECTS), ...above.slice(0, MOST_SUSPECTS)]);
}

function withoutBrokenLine(document: Document, noticedAt: number): { document: Document; line: number } | undefined {
  const { lines, text } = document;
  const attempts = suspectsAbove(document, noticedAt)
    .flatMap((line) => standInsFor(lines.textOf(line)).map((standIn, rank) => ({ line, standIn, rank })))
    .sort((a, b) => a.rank - b.rank);
  for (const { line, standIn } of attempts) {
    const mended = document.withText(text.slice(0, lines.startOf(line)) + standIn + text.slice(lines.endOf(line)));
    if (brokenLineOf(mended) === undefined) return { document: mended, line };
  }
  return undefined;
}

/** The step that a line, from 0, belongs to. */
function stepOn(session: Node, line: number): Node | undefined {
  const begins = (node: Node): boolean => lineOf(node) - 1 <= line;
  const member = session.members().findLast(begins);
  return member?.name === "steps" ? member.items().findLast(begins) : undefined;
}

function withoutUnfinished(node: Node, files: Files, broken: Node | undefined): Readable {
  const misshapen = validate(node, "session").map((problem) => problem.node.path.slice(node.path.length));
  const indexes = new Set([broken?.key, ...misshapen.map(([key, index]) => (key === "steps" ? index : undefined))]);
  const steps = node
    .get("steps")
    .items()
    .filter(({ key }) => indexes.has(key));
  const notes = steps.map((step) => set(step, { note: "" }));
  return {
    session: loadSession(notes.length > 0 ? changed(node, notes) : node, files),
    unfinished: steps.map(({ key }) => Number(key) + 1),
  };
}

/** The sessions of a document. One that is broken anywhere but in its steps still has its blockers, or is left out. */
export function readableSessions(document: Document, sessions: readonly Node[], files: Files): Readable[] {
  const noticedAt = brokenLineOf(document);
  if (noticedAt === undefined) return sessions.map((node) => withoutUnfinished(node, files, undefined));
  const mended = withoutBrokenLine(document, noticedAt);
  if (!mended) return [];
  const nodes = contentsOf(mended.document, "session").sessions;
  const offset = mended.document.lines.endOf(mended.line);
  const holder = nodes.findLast((node) => childAt(node).syntax.start <= offset);
  const broken = holder && stepOn(holder, mended.line);
  return broken ? nodes.map((node) => withoutUnfinished(node, files, node === holder ? broken : undefined)) : [];
}
