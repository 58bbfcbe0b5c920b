import { uniqueBy } from "../base/collections";
import { canonicalText, sha256 } from "../base/hash";
import { child, type Json, parsePointer, toPointer } from "../base/json";
import { isRounded } from "./items/plain";
import type { Entry } from "./policy";

/** What a transaction token commits a call to. */
export interface Binding {
  /** The `binding_params` that choose the arguments. Absent if all are bound. */
  pointers?: Entry["binding_params"];
  /** Unpadded base64url. Absent if the arguments have no canonical form that every verifier would agree on. */
  hash?: string;
  /** Pointers to the arguments that cannot change without spoiling the token. */
  covered: string[];
  /** Pointers to the arguments that can change while the token stays valid. */
  uncovered: string[];
  /** The pointers that find nothing, and so are left out of the hash. */
  unresolved: string[];
}

const MOST_BYTES = 2 ** 20;
const MOST_DEPTH = 64;

/** Follows a pointer as agentic-auth does, which takes `01` for an index although RFC 6901 does not. */
function resolve(args: Json, pointer: string): Json | undefined {
  return parsePointer(pointer).reduce<Json | undefined>(
    (value, key) => child(value, Array.isArray(value) && /^\d+$/.test(key) ? Number(key) : key),
    args,
  );
}

function isBindable(value: Json, depth = 0): boolean {
  if (typeof value !== "object" || value === null) return !isRounded(value);
  return depth < MOST_DEPTH && Object.values(value).every((inner) => isBindable(inner, depth + 1));
}

function outside(value: Json, pointers: string[], at: string): string[] {
  if (pointers.includes(at)) return [];
  const partly = at === "" || pointers.some((pointer) => pointer.startsWith(`${at}/`));
  return partly && typeof value === "object" && value !== null
    ? Object.entries(value).flatMap(([key, inner]) => outside(inner, pointers, at + toPointer([key])))
    : [at];
}

export function bind(target: string, args: Json, pointers?: Entry["binding_params"]): Binding {
  const chosen = pointers?.pointers.map(({ value }) => value);
  const found = (chosen ?? []).flatMap((pointer) => {
    const value = resolve(args, pointer);
    return value === undefined ? [] : [[pointer, value] as const];
  });
  const params = chosen ? Object.fromEntries(found) : args;
  const text = isBindable(params) ? canonicalText({ target, params }) : undefined;
  const covered = chosen ? found.map(([pointer]) => pointer) : outside(args, [], "");
  return {
    pointers,
    hash: text === undefined || Buffer.byteLength(text) > MOST_BYTES ? undefined : sha256(text).toString("base64url"),
    covered,
    uncovered: outside(args, covered, ""),
    unresolved: (chosen ?? []).filter((pointer) => !covered.includes(pointer)),
  };
}

/** Joins several `binding_params`. If one is absent, every argument is bound. */
export function united(lists: Entry["binding_params"][]): Entry["binding_params"] {
  if (!lists.every((list) => list !== undefined)) return undefined;
  return (
    lists[0] && {
      ...lists[0],
      pointers: uniqueBy(
        lists.flatMap(({ pointers }) => pointers),
        ({ value }) => value,
      ),
    }
  );
}
