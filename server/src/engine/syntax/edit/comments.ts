import isEqual from "fast-deep-equal";
import { groupBy } from "../../base/collections";
import { type Path, toPointer } from "../../base/json";
import type { Document } from "../document/document";
import { trail } from "../document/locate";
import type { Child, Span, Syntax } from "../document/syntax";
import { applyTextEdits, deletion, insertion, type TextEdit } from "../document/text-edit";
import type { Change } from "./operations";
import { follow } from "./follow";

/** A comment and the line that it describes: its own line if it follows data, or else the next line with data. */
interface Comment extends Span {
  text: string;
  trails: boolean;
  line: number;
}

function commentsIn({ comments, lines, text }: Document): Comment[] {
  const found: Comment[] = [];
  for (const { start, end } of comments.toReversed()) {
    const trails = !lines.leadsLine(start);
    const { line: last } = lines.positionAt(end);
    const below = found.at(-1);
    const continues = below && !below.trails && lines.positionAt(below.start).line === last + 1;
    const standsAlone = !trails && text.slice(end, lines.endOf(last)).trim() === "";
    const line = !standsAlone ? last : continues ? below.line : last + 1;
    found.push({ start, end, text: text.slice(start, end), trails, line });
  }
  return found.reverse();
}

const startOf = ({ keySpan, syntax }: Child): number => (keySpan ?? syntax).start;

/**
 * Finds the value that a comment on each line describes, as a path that starts with the root's index. It is the
 * outermost value that starts on the line, except that in `- name: a` it is the name, not the whole item.
 */
function subjectsOf(
  { syntax: roots, lines }: Document,
  wanted: Set<number>,
): Map<number, { outer: Path; inner: Path }> {
  const subjects = new Map<number, { outer: Path; inner: Path }>();
  const visit = ({ children = [], block }: Syntax, above: Path): void => {
    for (const child of children.filter(({ inherited }) => !inherited)) {
      const path = [...above, child.key];
      const { line } = lines.positionAt(startOf(child));
      const known = subjects.get(line);
      if (known && block) known.inner = path;
      else if (!known && wanted.has(line)) subjects.set(line, { outer: path, inner: path });
      visit(child.syntax, path);
    }
  };
  for (const [index, root] of roots.entries()) visit(root, [index]);
  return subjects;
}

/** Finds the line on which a value of the earlier text is written after the changes. */
function tracker(after: Document, changes: readonly Change[]): (path: Path) => number | undefined {
  // Changes that are applied together touch separate collections, so no value is moved by more than one of them.
  const byCollection = new Map(
    changes.flatMap((change) =>
      change.operations.map(({ path }) => [toPointer([change.rootIndex, ...path.slice(0, -1)]), change] as const),
    ),
  );
  return (subject) => {
    const [rootIndex, ...path] = subject;
    const change = subject.map((_, depth) => byCollection.get(toPointer(subject.slice(0, depth)))).find(Boolean);
    for (const place of follow(path, change?.operations ?? [])) {
      const child = trail(after, Number(rootIndex), place)[place.length];
      if (child && !child.inherited) return after.lines.positionAt(startOf(child)).line;
    }
    return undefined;
  };
}

function cut({ text, lines }: Document, { start, end, trails }: Comment): TextEdit {
  const lineStart = lines.lineStartAt(start);
  if (trails) return deletion(lineStart + text.slice(lineStart, start).trimEnd().length, end);
  const isWholeLine = text.slice(end, lines.lineEndAt(end)).trim() === "";
  // Delete the line break before the line, since the last line of a file may have none after it.
  if (isWholeLine && lineStart > 0) return deletion(lines.lineEndAt(lineStart - 1), lines.lineEndAt(end));
  return isWholeLine ? deletion(0, lines.nextLineStartAt(end)) : deletion(start, end);
}

/** Moves comments back beside their values, where the changes separated them. */
export function withCommentsInPlace(before: Document, after: Document, changes: readonly Change[]): Document {
  if (before.comments.length === 0 || before.lifted || before.format === "jsonl") return after;
  const earlier = commentsIn(before);
  const subjects = subjectsOf(before, new Set(earlier.map(({ line }) => line)));
  const lineOf = tracker(after, changes);
  const current = commentsIn(after);
  const byPlace = groupBy(current, ({ text, line }) => `${line} ${text}`);
  // A comment on the first line describes the file, so it stays there.
  const heading = earlier[0]?.start === 0 && !earlier[0].trails ? earlier[0].line : undefined;

  const parted = earlier.flatMap((comment) => {
    const subject = subjects.get(comment.line)?.[comment.trails ? "inner" : "outer"];
    const line = subject && (comment.trails || comment.line !== heading) ? lineOf(subject) : undefined;
    return line === undefined || byPlace.get(`${line} ${comment.text}`)?.shift() ? [] : [{ ...comment, line }];
  });
  const strays = groupBy([...byPlace.values()].flat(), ({ text }) => text);
  const moves = parted.flatMap((comment) => {
    const stray = strays.get(comment.text)?.shift();
    return stray ? [{ stray, comment }] : [];
  });
  if (moves.length === 0) return after;

  const { lines } = after;
  const leaving = new Set(moves.map(({ stray }) => stray));
  const trailed = new Set(current.filter((comment) => comment.trails && !leaving.has(comment)).map(({ line }) => line));
  const edits = moves.flatMap(({ stray, comment: { text, trails, line } }) => {
    const beside = trails && !trailed.has(line);
    if (beside) trailed.add(line);
    const start = lines.startOf(line);
    return [
      cut(after, stray),
      beside ? insertion(lines.endOf(line), ` ${text}`) : insertion(start, lines.indentAt(start) + text + lines.eol),
    ];
  });
  const tidied = after.withText(applyTextEdits(after.text, edits) ?? after.text);
  // A comment added inside a multi-line string would become part of it, so check that the data is unchanged.
  const dataOf = ({ roots, problems, comments }: Document): unknown => [
    roots.map(({ value }) => value),
    problems.length,
    comments.length,
  ];
  return isEqual(dataOf(tidied), dataOf(after)) ? tidied : after;
}
