import { rememberingLast } from "../../base/collections";
import { pattern } from "../../base/patterns";
import { wordsOf } from "../../base/spelling";
import verbs from "../../knowledge/verbs.json";

/**
 * The classes of verbs.json. A word of `writesOrNoun`, such as "commit", is as often a noun, so it needs a second sign.
 * A verb that `rehearses` only checks or previews an action.
 */
const VERB_CLASSES = ["destroys", "removes", "alters", "adds", "writesOrNoun", "reads", "rehearses"] as const;

export interface Verb {
  word: string;
  class: (typeof VERB_CLASSES)[number];
}

/** Something in a definition that shows what the tool really does. */
export interface Clue {
  /** A tool that "destroys" loses data, one that "alters" may lose some, and one that "adds" loses none. */
  harm: "destroys" | "alters" | "adds";
  /** A clause: 'its name says "delete"'. */
  says: string;
}

const NEGATION = /(\b(not|never|without|no|avoid|prevents?|than)|n't) (\w+ ){0,2}/;
const DESTROYS = /overwrit(es?|ing|ten)|permanently (deletes?|removes?)/;
const IS_LOST = /(data|changes|contents?) (is|are) lost|will be lost/;
export const LOSES_DATA = pattern("i")`(?<!${NEGATION}|\bto )\b(${DESTROYS}|${IS_LOST})\b`;

const CLASSES = new Map(VERB_CLASSES.flatMap((name) => verbs[name].map((word) => [word, name] as const)));

export function verbOf(word: string | undefined): Verb | undefined {
  const found = word === undefined ? undefined : CLASSES.get(word);
  return word !== undefined && found ? { word, class: found } : undefined;
}

export function inflectedVerb(word: string): Verb | undefined {
  return (
    verbOf(word) ??
    verbOf(word.replace(/s$/, "")) ??
    verbOf(word.replace(/es$/, "")) ??
    verbOf(word.replace(/ies$/, "y"))
  );
}

export function writes(
  verb: Verb | undefined,
): verb is Verb & { class: Exclude<Verb["class"], "reads" | "rehearses"> } {
  return verb !== undefined && verb.class !== "reads" && verb.class !== "rehearses";
}

/**
 * The harm that a verb does to `object`, the text that says what it acts on. Removing a label loses nothing, but removing a
 * file does.
 */
export function harmOf(verb: Verb, object: string): Clue["harm"] {
  if (verb.class === "removes") return mentionsAny(object, "reversible") ? "alters" : "destroys";
  return verb.class === "destroys" || verb.class === "alters" ? verb.class : "adds";
}

/** What some servers put before the first sentence: a tag such as `<use_case>` or `[Admin]`, or "Service | ". */
const PREAMBLE = /^(\s*(<\w+>|\[[\w -]+\]|\w+ \|))*\s*(This tool (is|can be) used to )?/;

export const firstSentence = rememberingLast((text: string): string => {
  // Text that was copied from a web page has no-break spaces.
  const start = text.slice(0, 400).replaceAll("\u00a0", " ").replace(PREAMBLE, "").trimEnd();
  return /^[^]*?(?=[.!?](\s|$)|\n\s*\n|$)/.exec(start)?.[0] ?? "";
});

export function mentionsAny(text: string, list: "nouns" | "computed" | "droppable" | "reversible"): boolean {
  return wordsOf(text).some((word) => verbs[list].includes(word));
}

/** "Drop" destroys only things such as tables. Dropping a pin on a map destroys nothing. */
function inContext(verb: Verb | undefined, text: string): Verb | undefined {
  return verb?.word === "drop" && wordsOf(text).length > 1 && !mentionsAny(text, "droppable")
    ? { ...verb, class: "writesOrNoun" }
    : verb;
}

/** The words of a description's first sentence, from its verb on. */
export const openingWords = rememberingLast((text: string): readonly string[] => {
  const words = wordsOf(firstSentence(text));
  return words.slice(
    Math.max(
      words.findIndex((word) => !verbs.adverbs.includes(word)),
      0,
    ),
  );
});

/** The verb with which a sentence opens, as in "Deletes a file" or "Permanently delete a file". */
export const openingVerb = rememberingLast((text: string): Verb | undefined => {
  const words = openingWords(text);
  return inContext(inflectedVerb(words[0] ?? ""), words.join(" "));
});

/** Drops phrases such as "merge request", whose first word only looks like a verb. */
function withoutIdioms(words: string[]): string[] {
  const text = words.join(" ");
  if (!verbs.idioms.some((idiom) => text.includes(idiom))) return words;
  return wordsOf(verbs.idioms.reduce((rest, idiom) => rest.replace(idiom, ""), text));
}

/** The verb of a name, wherever it stands: `delete_file`, `fs.delete`, `find_and_replace`. In `list_deleted_runs` it is `list`. */
export const verbInName = rememberingLast((name: string): Verb | undefined => {
  const words = withoutIdioms(wordsOf(name));
  const found = words.map((word) => inContext(verbOf(word), name));
  const certain = (verb: Verb | undefined): boolean => verb !== undefined && verb.class !== "writesOrNoun";
  const first = found.find(certain);
  const second = found[found.indexOf(first) + 1]
    ? undefined
    : found.find((verb, index) => certain(verb) && writes(verb) && /^(and|or)$/.test(words[index - 1] ?? ""));
  if (
    words.some((word) => ["preview", "dry", "dryrun"].includes(word)) &&
    (!writes(first) || words.at(-1) !== first.word) &&
    /^(preview|run|dryrun)$/.test(words.at(-1) ?? "")
  )
    return verbOf("preview");
  return (writes(first) ? first : second) ?? first ?? found.find(Boolean);
});
