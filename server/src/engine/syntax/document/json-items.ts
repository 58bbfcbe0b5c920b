import { hasDuplicateKeys } from "./duplicates";
import { parseJson, parseJsonAt } from "./parse-json";
import { type Change, EarlierPieces, type Frame, frameOf, type Piece, type Pieces, SHORTEST_TO_CUT } from "./pieces";
import { shifted, shiftedSpans, spliced } from "./shifted";
import { type Child, MAX_VALUES, type Parsed, type Span, type Syntax, type SyntaxProblem, tooMany } from "./syntax";

/**
 * Parses a long JSON list an item at a time. It guesses that an item starts wherever the text looks like the start of the
 * first one, and checks each guess by parsing the piece. Sound text gives the same result as a whole parse. Broken text
 * gives the same first error, and keeps the items after the broken one.
 */

interface JsonItems {
  items: Syntax[];
  comments: Span[];
  problem?: SyntaxProblem;
  values: number;
}

export interface ParsedJsonList extends Parsed {
  /** Kept so that the next version of the text can use them again. */
  jsonPieces?: Pieces<JsonItems>;
}

/** Takes the place of the next item, when the text before that item is parsed alone. */
const STAND_IN = "{}";
/** How many wrong guesses at the end of one item, and at the start of the list, are tried before the text is parsed whole. */
const MOST_GUESSES = 30;

/** The lists and objects that hold the stand-in at `offset`, outermost first, if it was read as a list's last item. */
function ownersOfStandIn({ roots: [root] }: Parsed, offset: number): Syntax[] | undefined {
  const owners: Syntax[] = [];
  let inner = root;
  for (; inner && inner.start < offset; inner = inner.children?.at(-1)?.syntax) owners.push(inner);
  return inner?.start === offset && Array.isArray(owners.at(-1)?.value) ? owners : undefined;
}

/** The first error, if it is a real one: that is, if the stand-in at `offset` cannot have caused it. */
function certainProblem({ problems: [problem] }: Parsed, offset: number): SyntaxProblem | undefined {
  return problem && (problem.limit || problem.end <= offset + 1) ? problem : undefined;
}

/** Reads the text from the start of one item to the start of another, `depth` levels down. */
function parsePiece(text: string, depth: number): JsonItems | "list ends" | "item goes on" {
  const inList = parseJsonAt(`[${text}${STAND_IN}]`, -1, depth - 1);
  const [list] = inList.roots;
  const problem = certainProblem(inList, text.length);
  if (list && list.end <= (problem?.start ?? text.length)) return "list ends";
  if (problem) {
    const { roots, comments, values = 0 } = parseJsonAt(text, 0, depth);
    // A stray brace closes the item early. The item's span is stretched to the error, so that the members which it lost are
    // not reported as missing.
    for (const item of roots) item.end = Math.max(item.end, Math.min(problem.start, text.length));
    return { items: roots, comments, problem, values };
  }
  if (!list?.children || ownersOfStandIn(inList, text.length)?.length !== 1) return "item goes on";
  const items = list.children.slice(0, -1).map(({ syntax }) => syntax);
  for (const item of items) item.hasUniqueKeys = !hasDuplicateKeys(item);
  return { items, comments: inList.comments, values: (inList.values ?? 0) - 2 };
}

/** The pieces of the list whose first item starts at `start`, up to its last item, which is left out. */
function cutList(
  text: string,
  start: number,
  depth: number,
  pieces?: Pieces<JsonItems>,
  change?: Change,
): Pieces<JsonItems> {
  const indent = /\n[ \t]*$/.exec(text.slice(Math.max(start - 100, 0), start))?.[0];
  const lead = indent ?? "";
  // An item is known by its indentation or, in text without line breaks, by its first key.
  const marker = indent ? `${indent}{` : (/^\{\s*"\w*"/.exec(text.slice(start, start + 100))?.[0] ?? "{");
  const closingLine = new RegExp(String.raw`\n[ \t]{0,${Math.max(lead.length - 2, 0)}}\]`);
  const layout = `${depth} ${marker}`;
  const earlier = new EarlierPieces(pieces, change, layout, marker.length);

  function pieceAt(offset: number): Piece<JsonItems> | undefined {
    for (let guess = 0, end = offset; guess < MOST_GUESSES; guess++) {
      const found = text.indexOf(marker, end + 1);
      if (found < 0) break;
      end = found + lead.length;
      const own = earlier.cut(text, offset, end);
      const content = earlier.withText(own) ?? parsePiece(own, depth);
      if (content === "item goes on") continue;
      return content === "list ends" || (content.problem && closingLine.test(own))
        ? undefined
        : { start: offset, end, content };
    }
    return undefined;
  }

  const all: Piece<JsonItems>[] = [];
  for (let offset = start, values = 0; values <= MAX_VALUES;) {
    const piece = earlier.untouchedAt(offset) ?? pieceAt(offset);
    if (!piece) break;
    all.push(piece);
    offset = piece.end;
    values += piece.content.problem?.limit ? Infinity : piece.content.values;
  }
  return { layout, all };
}

/** Parses the text around the pieces, and puts their items in. */
function assemble(
  text: string,
  listStart: number,
  pieces: Pieces<JsonItems>,
  { start, end }: Span,
  earlier?: Frame,
): ParsedJsonList | undefined {
  const around = frameOf(text.slice(0, start) + text.slice(end), parseJson, earlier);
  const frame = around.parsed;
  const distance = end - start;
  const [root] = frame.roots;
  let list = root;
  while (list && list.start < listStart)
    list = list.children?.findLast(({ syntax }) => syntax.start <= listStart)?.syntax;
  if (!root || !list?.children) return undefined;

  const children: Child[] = [];
  const problems: SyntaxProblem[] = [];
  const comments = frame.comments.filter((comment) => comment.start < start);
  let values = frame.values ?? 0;
  let hasUniqueKeys = !hasDuplicateKeys(list);
  for (const { start: offset, content } of pieces.all) {
    for (const item of content.items) {
      children.push({ key: children.length, syntax: shifted(item, offset) });
      hasUniqueKeys &&= item.hasUniqueKeys === true;
    }
    for (const comment of content.comments) comments.push(...shiftedSpans([comment], offset));
    if (content.problem) problems.push(...shiftedSpans([content.problem], offset));
    values += content.values;
  }
  for (const { syntax } of list.children) children.push({ key: children.length, syntax: shifted(syntax, distance) });
  problems.push(...shiftedSpans(frame.problems, distance), ...(values > MAX_VALUES ? [tooMany(end).problem] : []));

  const value = children.map(({ syntax }) => syntax.value);
  const first = problems.find(({ limit }) => limit) ?? problems[0];
  const later = frame.comments.filter((comment) => comment.start >= start);
  return {
    roots: [
      spliced(root, list, { start: list.start, end: list.end + distance, value, children, hasUniqueKeys }, distance),
    ],
    problems: first ? [first] : [],
    comments: comments.concat(shiftedSpans(later, distance)),
    values,
    jsonPieces: { ...pieces, frame: around },
  };
}

/** Returns nothing if the text is short, or no list of objects makes up a good part of it. */
export function parseJsonByItem(
  text: string,
  earlier?: ParsedJsonList,
  change?: Change,
  shortest = SHORTEST_TO_CUT,
): ParsedJsonList | undefined {
  if (text.length < shortest) return undefined;
  const opening = /\[(?:\s|\/\/.*\n)*\{/g;
  const beginning = text.slice(0, Math.max(Math.floor(text.length / 10), SHORTEST_TO_CUT) + 1);
  for (let guess = 0; guess < MOST_GUESSES && opening.test(beginning); guess++) {
    const start = opening.lastIndex - 1;
    const head = parseJson(text.slice(0, start) + STAND_IN);
    if (certainProblem(head, start)) break;
    const owners = ownersOfStandIn(head, start);
    const list = owners?.at(-1);
    if (!owners || list?.children?.length !== 1) continue;
    const pieces = cutList(text, start, owners.length, earlier?.jsonPieces, change);
    const last = pieces.all.at(-1);
    if (last && (4 * (last.end - start) > text.length || last.content.problem?.limit))
      return assemble(text, list.start, pieces, { start, end: last.end }, earlier?.jsonPieces?.frame);
    opening.lastIndex = last?.end ?? start;
  }
  return undefined;
}
