import { memoize } from "../../base/collections";
import { hasDuplicateKeys } from "./duplicates";
import { parseYaml } from "./parse-yaml";
import { type Change, EarlierPieces, frameOf, type Piece, type Pieces, SHORTEST_TO_CUT } from "./pieces";
import { type FindAnchor, shifted, shiftedSpans, spliced } from "./shifted";
import { type Child, MAX_VALUES, type Parsed, type Span, type Syntax, tooMany } from "./syntax";
import { type Anchor, type Anchors, MAX_ALIASED_VALUES, type ParsedYaml } from "./yaml-builder";

/** Cuts a long YAML list at its dashes. An item is parsed again when its text changes, or the value of an anchor that it uses. */

type YamlPieces = Pieces<ParsedYaml | undefined, ParsedYaml>;

export interface ParsedYamlList extends Parsed {
  /** Kept so that the next version of the text can use them again. */
  yamlPieces?: YamlPieces;
}

/** Takes the place of the list, when the text around it is parsed. */
const STAND_IN = "- 0\n";
/** YAML counts a lone CR as a line break, but the cutting does not. */
const LONE_CR = /\r(?!\n)/;
const DASH_LINE = /^ *-\s/gm;

/** Where a global pattern first matches at or after `from`, or -1. */
function search(text: string, pattern: RegExp, from: number): number {
  pattern.lastIndex = from;
  return pattern.exec(text)?.index ?? -1;
}

interface List extends Span, YamlPieces {
  earlier: EarlierPieces<ParsedYaml | undefined>;
}

/** The list that makes up most of the text. Its `layout` is its indentation, and a piece that the edit touched has no content yet. */
function mainList(text: string, pieces?: YamlPieces, change?: Change): List | undefined {
  for (let start = search(text, DASH_LINE, 0); start >= 0;) {
    const indent = text.slice(start, text.indexOf("-", start));
    const earlier = new EarlierPieces(pieces, change, indent, indent.length + 2);
    const dash = new RegExp(String.raw`^${indent}-\s`);
    const outerLine = new RegExp(String.raw`\n {0,${indent.length}}[^ \r\n#]`, "g");
    const pieceAt = (offset: number): Piece<ParsedYaml | undefined> | undefined =>
      dash.test(text.slice(offset, offset + indent.length + 2))
        ? { start: offset, end: search(text, outerLine, offset) + 1 || text.length, content: undefined }
        : undefined;
    const all: Piece<ParsedYaml | undefined>[] = [];
    let end = start;
    for (let piece; (piece = earlier.untouchedAt(end) ?? pieceAt(end)); end = piece.end) all.push(piece);
    if (2 * (end - start) > text.length)
      return all.length > 1 ? { start, end, layout: indent, all, earlier } : undefined;
    start = search(text, DASH_LINE, end);
  }
  return undefined;
}

function listAt(syntax: Syntax | undefined, offset: number): Syntax | undefined {
  if (!syntax || (syntax.start === offset && Array.isArray(syntax.value))) return syntax;
  return listAt(syntax.children?.findLast((child) => child.syntax.start <= offset)?.syntax, offset);
}

/**
 * A key that is equal for anchors that give their aliases the same value. Numbers are written as text, because JSON cannot
 * hold NaN or -0.
 */
const fingerprintOf = memoize(({ syntax, size }: Anchor) =>
  JSON.stringify([size, syntax.value], (_, value: unknown) =>
    typeof value === "number"
      ? `number ${Object.is(value, -0) ? "-0" : value}`
      : typeof value === "string"
        ? ` ${value}`
        : value,
  ),
);

/** The anchors that are defined so far, while the items are taken in order. */
class AnchorScope {
  readonly shared = new Set<Syntax>();
  aliased = 0;
  private readonly byName = new Map<string, { anchor: Anchor; placed: Syntax }>();

  readonly lookUp = (name: string): Anchor | undefined => this.byName.get(name)?.anchor;

  /** Whether an item that was parsed earlier would still get the same values from its aliases. */
  suits({ anchors }: ParsedYaml): boolean {
    if (!anchors) return true;
    for (const [name, then] of anchors.borrowed) {
      const now = this.lookUp(name);
      if (now !== then && !(now && then && fingerprintOf(now) === fingerprintOf(then))) return false;
    }
    return true;
  }

  /**
   * Records the anchors of the text that starts at `offset`. Returns a function that gives the present position of each
   * earlier anchor that this text uses.
   */
  add({ defined, borrowed, used, aliased }: Anchors, offset: number): FindAnchor {
    const targets = new Map<Syntax, Syntax>();
    for (const [name, then] of borrowed) {
      const now = this.byName.get(name);
      if (!now || !then) continue;
      targets.set(then.syntax, now.placed);
      this.shared.add(now.anchor.syntax);
    }
    const find: FindAnchor = (target) => targets.get(target);
    for (const [name, anchor] of defined)
      if (anchor !== "open") this.byName.set(name, { anchor, placed: shifted(anchor.syntax, offset, find) });
    for (const syntax of used) this.shared.add(syntax);
    this.aliased += aliased;
    return find;
  }
}

/** Returns nothing unless the text is a list of one item. */
function parseItem(text: string, scope: AnchorScope): ParsedYaml | undefined {
  if (LONE_CR.test(text)) return undefined;
  const parsed = parseYaml(text, scope.lookUp);
  if (parsed.problems[0]?.limit) return parsed;
  const [only, second] = parsed.roots[0]?.children ?? [];
  if (!only || only.keySpan || second) return undefined;
  only.syntax.hasUniqueKeys = !hasDuplicateKeys(only.syntax);
  return { ...parsed, roots: [only.syntax] };
}

/** Returns nothing if the text is short, if no list makes up most of it, or if it has anchors or aliases after that list. */
export function parseYamlByItem(
  text: string,
  earlier?: ParsedYamlList,
  change?: Change,
  shortest = SHORTEST_TO_CUT,
): ParsedYamlList | undefined {
  const list = text.length >= shortest ? mainList(text, earlier?.yamlPieces, change) : undefined;
  if (!list) return undefined;
  const { start, end, layout: indent } = list;
  const around = text.slice(0, start) + indent + STAND_IN + text.slice(end);
  if (LONE_CR.test(around) || /^%/m.test(around)) return undefined;
  const { parsed: frame } = frameOf(around, parseYaml, earlier?.yamlPieces?.frame);
  const [root, secondRoot] = frame.roots;
  const standIn = listAt(root, start + indent.length);
  if (!root || secondRoot || standIn?.children?.length !== 1 || (frame.anchors?.end ?? 0) > start) return undefined;
  if (frame.problems.some((problem) => problem.limit || (problem.end > start && problem.start <= standIn.end)))
    return undefined;

  const scope = new AnchorScope();
  if (frame.anchors) scope.add(frame.anchors, 0);
  const isBefore = (span: Span): boolean => span.start < start;
  const problems = frame.problems.filter(isBefore);
  const comments = frame.comments.filter(isBefore);
  const children: Child[] = [];
  let values = 0;
  let hasUniqueKeys = true;
  for (const [key, piece] of list.all.entries()) {
    let parsed = piece.content;
    if (!parsed || !scope.suits(parsed)) {
      const own = list.earlier.cut(text, piece.start, piece.end);
      const same = list.earlier.withText(own);
      parsed = same && scope.suits(same) ? same : parseItem(own, scope);
      list.all[key] = { start: piece.start, end: piece.end, content: parsed };
    }
    if (!parsed) return undefined;
    values += parsed.values ?? 0;
    const limit = values > MAX_VALUES ? tooMany(0).problem : parsed.problems[0];
    if (limit?.limit) return { roots: [], problems: shiftedSpans([limit], piece.start), comments: [] };
    const [item] = parsed.roots;
    const find = parsed.anchors && scope.add(parsed.anchors, piece.start);
    if (!item || scope.aliased > MAX_ALIASED_VALUES) return undefined;
    children.push({ key, syntax: shifted(item, piece.start, find) });
    hasUniqueKeys &&= item.hasUniqueKeys === true;
    for (const problem of parsed.problems) problems.push(...shiftedSpans([problem], piece.start));
    for (const comment of parsed.comments) comments.push(...shiftedSpans([comment], piece.start));
  }

  const value = children.map(({ syntax }) => syntax.value);
  const whole = {
    start: standIn.start,
    end: children.at(-1)?.syntax.end ?? end,
    block: true,
    tag: standIn.tag,
    value,
    children,
    hasUniqueKeys,
  };
  // Comments and blank lines can follow the list's last value, so later text moves by the length of the list's text and not
  // of its values.
  const distance = end - (standIn.end + 1);
  const later = <Some extends Span>(spans: Some[]): Some[] =>
    shiftedSpans(
      spans.filter((span) => !isBefore(span)),
      distance,
    );
  return {
    roots: [spliced(root, standIn, whole, distance)],
    problems: problems.concat(later(frame.problems)),
    comments: comments.concat(later(frame.comments)),
    shared: scope.shared.size > 0 ? scope.shared : undefined,
    yamlPieces: { layout: indent, all: list.all, frame: { text: around, parsed: frame } },
  };
}
