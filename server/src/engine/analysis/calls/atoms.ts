import { unique } from "../../base/collections";
import type { Json } from "../../base/json";
import { DEFAULT_FOLDERS } from "../../monitor/arguments";
import { asMatched, classesOfNames, type Reading } from "../../monitor/condition";
import { type ArgumentKind, isClear } from "../../monitor/items/item";
import { itemsOf } from "../../monitor/items/items";

/**
 * How a policy reads a value. For a value that it can read, this is the indexes of the lists of globs that match it.
 */
export type Sight = "absent" | "empty" | "unclear" | number[];

/** Where the text of an item occurs: nowhere, in an early result, or in a prompt. */
export const ECHOES = ["nowhere", "result", "prompt"] as const;
export type Echo = (typeof ECHOES)[number];

/** A class of values for one argument, all of which the policies treat alike. */
export interface Atom {
  /** How the policy under test reads these values. */
  own: Sight;
  /**
   * How the policy that it is compared with reads them. If that cannot be known, it is "unclear", the strictest
   * reading.
   */
  other: Sight;
  echo: Echo;
  /** Values of this class, the plainest first. There are none if the argument is absent. */
  examples: Json[];
  /** The call spells the argument's name in another case. */
  isMisspelt?: boolean;
  /** True if the class may be empty, in which case the examples are only close guesses. */
  isUnproved?: boolean;
}

/**
 * For each kind, another spelling of the same item. A policy that does not give the argument that kind fails to match
 * it.
 */
const DISGUISES: Record<ArgumentKind, (name: string) => string> = {
  path: (name) => name.replace(/^(.?)\//, "$1/x/../"),
  url: (name) => `https://${name}/`,
  address: (name) => `Name <${name}>`,
  command: (name) => `${name} 2>&1`,
};

export function isSameReading(one: Reading, other: Reading): boolean {
  return one.dialect === other.dialect && one.kind === other.kind;
}

/** A value that the policy reads as one item with this name. A command may need quotes for that. */
function valueNamed(name: string, { kind }: Reading): string {
  const quoted = name.replace(/[^ ]+/g, (word) => (/^[\w./:@%+,*~-]+$/.test(word) ? word : `'${word}'`));
  const isNamed = (value: string): boolean =>
    itemsOf(value, kind, DEFAULT_FOLDERS).some((item) => isClear(item) && item.name === name);
  return kind === "command" && !isNamed(name) ? quoted.replace(/(?<=^| )(?= |$)/g, "''") : name;
}

export function spellingsOf(value: string, { kind }: Reading): Json[] {
  return [...unique([value, value.toUpperCase(), kind ? DISGUISES[kind](value) : value]), [value]];
}

/**
 * Splits the values of an argument into atoms, by the lists of globs that test it. The first atom is the absent
 * argument. With `isEchoed`, each is split further by where its text was seen before, which decides whether it is
 * vouched for.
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
