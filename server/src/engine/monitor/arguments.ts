import { matchesGlob } from "../base/glob";
import { type Json, parsePointer, valueAt } from "../base/json";
import type { Place } from "../base/place";
import { type Dialect, inCaseOf } from "./dialect";
import { type ArgumentKind, type Folders, isUnclear } from "./items/item";
import { plainItem } from "./items/plain";
import { type Argument, readArgument } from "./items/pointer";
import { HOST_PREFIX } from "./tool-ref";

/** A place where a policy names an argument. */
export interface NamedArgument<At = Place> {
  /** As it is written: `to`, or `/message/to`. */
  argument: string;
  /** The same argument as a JSON Pointer, so that both spellings compare equal. */
  pointer: string;
  at: At;
}

/** One argument of a call, as the policy reads it. */
export interface ReadArgument extends Argument {
  pointer: string;
  kind?: ArgumentKind;
  /**
   * Why the argument is unclear, as a clause. That is also so if its items are clear, and a condition matches only
   * some.
   */
  doubt?: string;
}

export const DEFAULT_FOLDERS: Folders = { root: "/project", home: "/home/user" };
const HOST_KINDS = new Map<string, ArgumentKind>([
  ["/path", "path"],
  ["/url", "url"],
  ["/command", "command"],
]);

/** The kinds of a tool's arguments, by pointer. Each comes from the first matching entry that names the argument. */
export function kindsOf(
  ref: string,
  matching: readonly { arguments: readonly { pointer: string; kind: ArgumentKind }[] }[],
): Map<string, ArgumentKind> {
  const declared = matching.flatMap((entry) => entry.arguments).map(({ pointer, kind }) => [pointer, kind] as const);
  return new Map([...declared.toReversed(), ...(ref.startsWith(HOST_PREFIX) ? HOST_KINDS : [])]);
}

/** Turns the pointer `/to` into the name `to`. A deeper pointer stays as it is. */
export function nameOfArgument(pointer: string): string {
  return /^\/[^/~]+$/.test(pointer) ? pointer.slice(1) : pointer;
}

/** The arguments of one call. Each is read into items once, when the policy first asks for it. */
export class Arguments {
  private readonly known = new Map<string, ReadArgument>();

  constructor(
    readonly values: Json | undefined,
    readonly dialect: Dialect,
    readonly kinds: ReadonlyMap<string, ArgumentKind>,
    private readonly folders: Folders,
  ) {}

  /** The arguments that the policy has looked at so far, without those that the call lacks. */
  get seen(): ReadArgument[] {
    return [...this.known.values()].filter(({ present }) => present);
  }

  read(pointer: string): ReadArgument {
    let argument = this.known.get(pointer);
    if (!argument) {
      const { readsItems } = this.dialect;
      const kind = readsItems ? this.kinds.get(pointer) : undefined;
      const { present, items } = readsItems
        ? readArgument(this.values, pointer, kind, this.folders)
        : this.readWhole(pointer);
      const doubt = items.find(isUnclear)?.unclear;
      this.known.set(pointer, (argument = { pointer, kind, present, items, doubt }));
    }
    return argument;
  }

  /** Whether a glob over an argument matches the name of one of its items. A command keeps its case. */
  matches({ kind }: ReadArgument, glob: string, name: string): boolean {
    return matchesGlob(kind === "command" ? glob : inCaseOf(this.dialect, glob), name);
  }

  /** Reads an argument as one item, even if it is a list. */
  private readWhole(pointer: string): Argument {
    const value = valueAt(this.values, parsePointer(pointer));
    return { present: value !== undefined, items: value === undefined || value === null ? [] : [plainItem(value)] };
  }
}
