import type { Json } from "../../base/json";
import type { Child, Span, Syntax } from "./syntax";
import { withInherited } from "./yaml-merges";

/** Where the target of an alias now is, if it lies outside the syntax that has moved. */
export type FindAnchor = (target: Syntax) => Syntax | undefined;

export const movedSpan = ({ start, end }: Span, distance: number): Span => ({
  start: start + distance,
  end: end + distance,
});

function movedChild({ key, keySpan, keySyntax, syntax, inherited }: Child, distance: number, find?: FindAnchor): Child {
  const moved: Child = { key, syntax: shifted(syntax, distance, find) };
  if (keySpan) moved.keySpan = movedSpan(keySpan, distance);
  if (keySyntax) moved.keySyntax = shifted(keySyntax, distance, find);
  if (inherited) moved.inherited = true;
  return moved;
}

/** Syntax that has moved in the text. The positions of its children are worked out only when someone asks for them. */
class Shifted implements Syntax {
  readonly start: number;
  readonly end: number;
  readonly value: Json;
  #children?: Child[];

  constructor(
    readonly original: Syntax,
    private readonly distance: number,
    private readonly find?: FindAnchor,
  ) {
    this.start = original.start + distance;
    this.end = original.end + distance;
    this.value = original.value;
  }

  get children(): Child[] | undefined {
    if (this.#children) return this.#children;
    const { merges } = this;
    const { children } = this.original;
    // Inherited members are written in an anchor, which may have moved by another distance.
    const own = this.moved(merges ? children?.filter(({ inherited }) => !inherited) : children);
    return (this.#children = own && merges ? withInherited(own, merges) : own);
  }

  get merges(): Child[] | undefined {
    return this.moved(this.original.merges);
  }

  get aliasOf(): Syntax | undefined {
    const target = this.original.aliasOf;
    return target && (this.find?.(target) ?? shifted(target, this.distance, this.find));
  }

  get block(): boolean | undefined {
    return this.original.block;
  }

  get tag(): string | undefined {
    return this.original.tag;
  }

  get hasUniqueKeys(): boolean | undefined {
    return this.original.hasUniqueKeys;
  }

  private moved(children: Child[] | undefined): Child[] | undefined {
    return children?.map((child) => movedChild(child, this.distance, this.find));
  }
}

export function shifted(syntax: Syntax, distance: number, find?: FindAnchor): Syntax {
  return distance === 0 && !find ? syntax : new Shifted(syntax, distance, find);
}

/** The syntax as it was parsed. It stays the same object when the text moves. */
export function originalOf(syntax: Syntax): Syntax {
  return syntax instanceof Shifted ? syntax.original : syntax;
}

export function shiftedSpans<Some extends Span>(spans: readonly Some[], distance: number): Some[] {
  return spans.map((span) => ({ ...span, ...movedSpan(span, distance) }));
}

/** The tree with `part` in the place of `old`, and everything after that moved by `distance`. */
export function spliced(tree: Syntax, old: Syntax, part: Syntax, distance: number): Syntax {
  if (tree === old) return part;
  const inPlace = (child: Child): Child => {
    const { start, end } = child.syntax;
    if (start > old.start) return movedChild(child, distance);
    return old.end <= end ? { ...child, syntax: spliced(child.syntax, old, part, distance) } : child;
  };
  const children = (tree.children ?? []).map(inPlace);
  const value = Array.isArray(tree.value)
    ? children.map(({ syntax }) => syntax.value)
    : Object.fromEntries(children.map(({ key, syntax }) => [key, syntax.value]));
  return {
    start: tree.start,
    end: tree.end === old.end ? part.end : tree.end < old.start ? tree.end : tree.end + distance,
    block: tree.block,
    tag: tree.tag,
    merges: tree.merges?.map(inPlace),
    value,
    children,
  };
}
