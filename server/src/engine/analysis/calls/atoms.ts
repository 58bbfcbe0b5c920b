import { unique } from "../../base/collections";
import type { Json } from "../../base/json";
import { DEFAULT_FOLDERS } from "../../monitor/arguments";
import { asMatched, classesOfNames, type Reading } from "../../monitor/condition";
import type { ArgumentKind } from "../../monitor/items/item";
import { itemsOf } from "../../monitor/items/items";

/** What a policy makes of a value. A clear one is given as the indexes of the lists of globs that its name matches. */
export type Sight = "absent" | "empty" | "unclear" | number[];

/** Where the text of an item occurs: nowhere, in an early result, or in a prompt. */
export const ECHOES = ["nowhere", "result", "prompt"] as const;
export type Echo = (typeof ECHOES)[number];

/** Values of one argument that nothing in the policies tells apart. */
export interface Atom {
  /** To the policy that a call is to get past. */
  own: Sight;
  /** To the policy that it is compared with. Where that cannot be known, it is the strictest: unclear. */
  other: Sight;
  echo: Echo;
  /** Such values, the plainest first. None, if the argument is absent. */
  examples: Json[];
  /** The call spells the argument's name in another case. */
  isMisspelt?: boolean;
  /** There may be no such value, and the examples only come near. */
  isUnproved?: boolean;
}

/** Other ways to write a name, which a policy that lacks the kind would not see through. */
const DISGUISES: Record<ArgumentKind, (name: string) => string> = {
  path: (name) => name.replace(/^(.?)\//, "$1/x/../"),
  url: (name) => `https://${name}/`,
  address: (name) => `Name <${name}>`,
  command: (name) => `${name} 2>&1`,
};

export function isSameReading(one: Reading, other: Reading): boolean {
  return one.dialect === other.dialect && one.kind === other.kind;
}

/** A value whose one item has this name, if there is a plain one. */
function valueNamed(name: string, { kind }: Reading): string {
  const quoted = name.replace(/[^ ]+/g, (word) => (/^[\w./:@%+,*~-]+$/.test(word) ? word : `'${word}'`));
  const isNamed = (value: string): boolean =>
    itemsOf(value, kind, DEFAULT_FOLDERS).some((item) => "name" in item && item.name === name);
  return kind === "command" && !isNamed(name) ? quoted.replace(/(?<=^| )(?= |$)/g, "''") : name;
}

export function spellingsOf(value: string, { kind }: Reading): Json[] {
  return [...unique([value, value.toUpperCase(), kind ? DISGUISES[kind](value) : value]), [value]];
}

/**
 * The atoms of an argument, given the lists of globs over it. The first is that of the absent argument.
 * With `isEchoed`, there is an atom for each place where an item's text may occur.
 */
export function atomsOf(
  lists: readonly (readonly string[])[],
  own: Reading,
  other: Reading,
  isEchoed: boolean,
): Atom[] | "undecided" {
  const classes = classesOfNames(
    lists.map((globs) => globs.map((glob) => asMatched(glob, own))),
    own,
  );
  if (classes === "undecided") return classes;
  const isSame = isSameReading(own, other);
  const atom = (sight: Sight, examples: Json[], seen: Sight = isSame ? sight : "unclear"): Atom => ({
    own: sight,
    other: seen,
    echo: "nowhere",
    examples,
  });
  const clear = classes
    .sort((a, b) => Number(a.isUnproved ?? false) - Number(b.isUnproved ?? false) || a.lists.length - b.lists.length)
    .map(({ lists: matched, witness, isUnproved }): Atom => {
      const value = valueNamed(witness, own);
      return { ...atom(matched, isSame ? [value] : spellingsOf(value, own)), isUnproved };
    });
  const misspelt = own.dialect.readsItems ? atom("unclear", ["x"], "absent") : atom("absent", ["x"], "unclear");
  return [
    atom("absent", [], "absent"),
    ...(isEchoed ? ECHOES.flatMap((echo) => clear.map((plain) => ({ ...plain, echo }))) : clear),
    atom("empty", [null], "empty"),
    ...(isSame || !own.dialect.readsItems ? [] : [atom("empty", [[], " "])]),
    atom("unclear", [{}], "unclear"),
    ...(own.dialect === other.dialect ? [] : [{ ...misspelt, isMisspelt: true }]),
  ];
}
