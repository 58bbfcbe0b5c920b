import verbs from "../knowledge/verbs.json";
import { wordsOf } from "../spelling";

export type VerbClass = "destroys" | "alters" | "adds" | "writesOrNoun" | "reads" | "rehearses";

export interface Verb {
  word: string;
  class: VerbClass;
}

const CLASSES = new Map(
  (["destroys", "alters", "adds", "writesOrNoun", "reads", "rehearses"] as const).flatMap((name) =>
    verbs[name].map((word) => [word, name] as const),
  ),
);

export function verbOf(word: string | undefined): Verb | undefined {
  const found = word === undefined ? undefined : CLASSES.get(word);
  return word !== undefined && found ? { word, class: found } : undefined;
}

export function writes(verb: Verb | undefined): verb is Verb {
  return verb !== undefined && verb.class !== "reads" && verb.class !== "rehearses";
}

export function firstSentence(text: string): string {
  return /^[^]*?(?=[.!?](\s|$)|\n\s*\n|$)/.exec(text.trim().slice(0, 400))?.[0] ?? "";
}

/** The verb with which a sentence opens, as in "Deletes a file" or "Permanently delete a file". */
export function openingVerb(text: string): Verb | undefined {
  const word = wordsOf(firstSentence(text)).find((candidate) => !verbs.adverbs.includes(candidate)) ?? "";
  return (
    verbOf(word) ??
    verbOf(word.replace(/s$/, "")) ??
    verbOf(word.replace(/es$/, "")) ??
    verbOf(word.replace(/ies$/, "y"))
  );
}

/** The verb of a name, wherever it stands: `delete_file`, `fs.delete`, `label_write`. In `list_deleted_runs` it is `list`. */
export function verbInName(name: string): Verb | undefined {
  const words = wordsOf(verbs.idioms.reduce((text, idiom) => text.replace(idiom, ""), wordsOf(name).join(" ")));
  const found = words.flatMap((word) => verbOf(word) ?? []);
  const [first] = found.filter((verb) => verb.class !== "writesOrNoun");
  const last = words.at(-1) ?? "";
  // `update_status` updates, but `delete_preview` previews.
  const ending = verbOf(last);
  if (
    writes(first) &&
    ending?.class === "rehearses" &&
    ["preview", "dry", "dryrun"].some((word) => words.includes(word))
  )
    return ending;
  return first ?? found[0];
}

export function mentionsAny(text: string, list: "nouns" | "computed"): boolean {
  return wordsOf(text).some((word) => verbs[list].includes(word));
}
