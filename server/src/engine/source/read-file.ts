import { once } from "../base/collections";
import type { Json } from "../base/json";
import type { Child, Parsed, Span, Syntax } from "../syntax/document/syntax";
import { difference } from "../syntax/document/text-edit";
import { allOfType, type Code, spanOfCode } from "./lowering/code";
import { errorIn } from "./lowering/parse-code";
import type { Modules, SourceModule } from "./program/modules";
import type { Place } from "./program/values";
import { type DeclaredTool, type Focus, type LeftOut, overlaps } from "./reading/server-code";
import type { SourceFile } from "./reading/source-file";
import { type SourceRoot, standaloneLabelsIn } from "./reading/standalone-labels";
import type { LooseFunction } from "./results/server-results";
import { withPlaces } from "./results/summary";
import { mayHoldLabels } from "./tools/signs";

/** Puts a source file's tools and labels together as the roots of a document. */

export interface FileReading {
  module?: SourceModule;
  tools: DeclaredTool[];
  labels: SourceRoot[];
  looseFunctions: () => LooseFunction[];
  comments: Span[];
  leftOut: LeftOut[];
}

export const NOTHING_READ: FileReading = { tools: [], labels: [], looseFunctions: () => [], comments: [], leftOut: [] };
const COMMENTS = ["comment", "line_comment", "block_comment"];

/** Reads the labels and comments of a file, or of the part of it that is `within`. */
export function labelsAndCommentsIn(
  module: SourceModule,
  modules: Modules,
  tools: DeclaredTool[],
  within: Code = module.tree.rootNode,
): Pick<FileReading, "labels" | "comments"> {
  const inTools = tools.flatMap(({ literals }) => literals);
  return {
    labels: mayHoldLabels(module.text) ? standaloneLabelsIn(module, modules, spanOfCode(within), inTools) : [],
    comments: allOfType(within, ...COMMENTS).map(spanOfCode),
  };
}

type Move = <Some extends Span>(span: Some) => Some;

/** Syntax that an edit has moved. What is under it moves only when it is looked at, which most of it never is. */
class Moved implements Syntax {
  readonly start: number;
  readonly end: number;
  readonly value: Json;
  readonly unknown?: boolean;
  readonly open?: boolean;
  readonly implied?: boolean;
  readonly constant?: boolean;
  #children?: Child[];

  constructor(
    private readonly original: Syntax,
    private readonly move: Move,
  ) {
    ({ start: this.start, end: this.end } = move({ start: original.start, end: original.end }));
    ({
      value: this.value,
      unknown: this.unknown,
      open: this.open,
      implied: this.implied,
      constant: this.constant,
    } = original);
  }

  get children(): Child[] | undefined {
    const { original, move } = this;
    return (this.#children ??= original.children?.map((child) => ({
      ...child,
      keySpan: child.keySpan && move(child.keySpan),
      syntax: new Moved(child.syntax, move),
    })));
  }

  get aliasOf(): Syntax | undefined {
    return this.original.aliasOf && new Moved(this.original.aliasOf, this.move);
  }

  get brackets(): Syntax["brackets"] {
    return this.original.brackets && this.move(this.original.brackets);
  }
}

/**
 * Reads a file after an edit. The tools that the edit touches are read again, by `readTools`, and everything else only
 * moves. What the edit means for other tools shows when the whole package is next read.
 */
export function afterEdit(
  before: FileReading,
  module: SourceModule,
  modules: Modules,
  readTools: (focus: Focus) => DeclaredTool[],
): FileReading {
  const edit = difference(before.module?.text ?? "", module.text);
  const editEnd = edit.start + edit.text.length;
  const offset = (old: number): number => (old <= edit.start ? old : Math.max(old + editEnd - edit.end, edit.start));
  const move: Move = (span) => ({
    ...span,
    start: span.start === edit.end ? editEnd : offset(span.start),
    end: offset(span.end),
  });
  const moveHere = <At extends Place>(place: At): At => (place.path === module.path ? move(place) : place);
  const isTouched = ({ syntax, literals, handlers, anchor }: DeclaredTool): boolean =>
    [syntax, anchor, ...literals, ...handlers].some((span) => overlaps(span, edit));

  const kept = before.tools
    .filter((tool) => !isTouched(tool))
    .map((tool): DeclaredTool => ({
      ...tool,
      syntax: new Moved(tool.syntax, move),
      anchor: move(tool.anchor),
      literals: tool.literals.map(move),
      handlers: tool.handlers.map(move),
      slot: tool.slot && { ...tool.slot, at: move(tool.slot.at) },
      zodFaults: once(() => tool.zodFaults().map((fault) => ({ ...fault, at: moveHere(fault.at) }))),
      results: once(() => {
        const summary = tool.results();
        return summary && withPlaces(summary, moveHere);
      }),
    }));
  const spans = [
    { start: edit.start, end: editEnd },
    ...before.tools.filter(isTouched).map(({ syntax }) => move({ start: syntax.start, end: syntax.end })),
  ];
  const known = new Set(kept.map(({ anchor }) => anchor.start));
  const read = readTools({ path: module.path, spans, known: kept.map(({ anchor }) => anchor) }).filter(
    ({ anchor }) => !known.has(anchor.start),
  );

  // Labels are read from the statement around the edit, unless one of them may depend on it from outside.
  const root = module.tree.rootNode;
  let statement: Code | null = root.descendantForIndex(edit.start, editEnd);
  while (statement && !/statement$|declaration$|definition$/.test(statement.type)) statement = statement.parent;
  const isInHandler = before.tools.some(
    ({ syntax }) => statement && syntax.start <= statement.startIndex && edit.end < syntax.end,
  );
  const within = statement && (isInHandler || before.labels.length === 0) ? statement : root;
  const tools = [...kept, ...read];
  const reading = labelsAndCommentsIn(module, modules, tools, within);
  const isOutside = ({ start, end }: Span): boolean => end <= within.startIndex || within.endIndex <= start;
  const labels =
    within === root
      ? []
      : before.labels
          .map((label) => ({ ...label, syntax: new Moved(label.syntax, move) }))
          .filter(({ syntax }) => isOutside(syntax));
  const comments = within === root ? [] : before.comments.map(move).filter(isOutside);
  return {
    module,
    tools,
    leftOut: before.leftOut.map((leftOut) => ({ ...leftOut, span: move(leftOut.span) })),
    looseFunctions: once(() =>
      before.looseFunctions().map((loose) => ({ ...loose, summary: withPlaces(loose.summary, moveHere) })),
    ),
    labels: [...labels, ...reading.labels],
    comments: [...comments, ...reading.comments].sort((a, b) => a.start - b.start),
  };
}

export function toParsed(
  { module, tools, labels, looseFunctions, comments, leftOut }: FileReading,
  placesOf: SourceFile["placesOf"],
): Parsed {
  const found = [
    ...tools.map((tool) => ({ role: "tool" as const, syntax: tool.syntax, tool })),
    ...labels.map((label) => ({ ...label, tool: undefined })),
  ];
  found.sort((a, b) => a.syntax.start - b.syntax.start);
  const error = module?.isDamaged ? errorIn(module.tree.rootNode, module.lowering) : undefined;
  const lifted: SourceFile = {
    roles: found.map(({ role }) => role),
    tools: found.map(({ tool }) => tool),
    path: module?.path,
    get code() {
      return module?.tree.rootNode;
    },
    looseFunctions,
    leftOut,
    placesOf,
  };
  return {
    roots: found.map(({ syntax }) => syntax),
    problems: error ? [{ ...spanOfCode(error), message: "The code cannot be parsed" }] : [],
    comments,
    lifted,
  };
}
