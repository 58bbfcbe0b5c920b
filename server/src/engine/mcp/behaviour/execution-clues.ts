import { anyPattern, pattern } from "../../base/patterns";
import { wordsOf } from "../../base/spelling";
import { quote } from "../../base/wording";
import type { Tool } from "../definitions/tool";
import { type Clue, openingVerb, openingWords, verbOf } from "./words";

const RUN = /(?:run|exec|execute|eval|evaluate|invoke)s?/;
const IS_RUN = pattern()`^${RUN}$`;
/** Up to three words between a verb and its object. A preposition would start another phrase. */
const QUALIFIERS = /(?:(?!(?:of|for|on|in|against|to|from|and|with|aggregation|search|query) )\w+ ){0,3}?/;
const LANGUAGE = /java script|javascript|js|type script|python|apple script|power shell|bash|shell/;
/** Rules out phrases such as "code review", in which nothing is run. */
const NOT_CODE = /(?! (?:review|analysis|search|quality|scan|coverage|check|history|status|output|logs?)\b)/;
const QUERY = /sql|cypher|graph ql|graphql|query|queries|statements?|requests?/;
const WRITING_QUERY = /sql (?:statement|transaction)s?|mutations?|(?:put|patch|delete) requests?/;
const WORK = anyPattern([
  /jobs?|workflows?|pipelines?|builds?|tasks?|migrations?|playbooks?|runbooks?/,
  /automations?|macros?|shortcuts?|lambda|deployments?|containers?|pods?|tests|test suite/,
  /transactions?|trades?|swaps?|transfers?/,
]);

/** Code of the caller's choice can do anything, so it may also destroy. */
const RUNS_CODE = pattern()`^${RUN} ${QUALIFIERS}(?:${LANGUAGE}|code|scripts?|commands?)\b${NOT_CODE}`;
const ANY_QUERY = pattern()`(?:any|arbitrary|write) ${QUALIFIERS}${QUERY}|${QUALIFIERS}${WRITING_QUERY}`;
const RUNS_ANY_QUERY = pattern()`^(?:${RUN}|sends?|makes?) (?:an? )?${ANY_QUERY}\b`;
const STARTS_WORK = pattern()`^${RUN} ${QUALIFIERS}${WORK}\b${NOT_CODE}`;
const SQL_WRITE = /\b(INSERT|UPDATE|DELETE|DROP)\b/;
const REFUSES = /reject\w*|block\w*|prohibit\w*|forbid\w*|disallow\w*/;
const RESTRICTED = pattern("i")`\b(only|not|no|never|cannot|safe|allow-?list\w*|white-?list\w*|${REFUSES}|instead)\b`;
/** Wordings that say that a tool cannot write. A bare "not" or "only" is too common to count. */
const CANNOT_WRITE = anyPattern(
  [
    /\bread[- _]?only/,
    /\b(sandbox|isolated|allow-?list|white-?list|side[- ]effect)/,
    /\bselect\b.{0,20}\bonly\b/,
    /\bonly\b.{0,20}\b(select|read|get)\b/,
    /\b(not|no|never|cannot|without)\b.{0,20}\b(writ|modif|mutat|chang)/,
    /\b(rejected|blocked|refused|not allowed)\b/,
  ],
  "i",
);

/** Clues that a tool runs code, queries or jobs that the caller chooses. */
export function executionClues(tool: Tool): Clue[] {
  const { name = "", description } = tool;
  const named = wordsOf(name);
  const opening = openingWords(description);
  const start = named.findIndex((word) => /^(run|exec|execute|eval|evaluate|invoke)$/.test(word));
  // Whether to go by the tool's name. It is passed over if "run" is a noun there, as in `get_run_command`, or if the
  // description opens with a verb.
  const isNamed =
    start >= 0 && !openingVerb(description) && !IS_RUN.test(opening[0] ?? "") && !named.slice(0, start).some(verbOf);
  const phrase = (isNamed ? named.slice(start) : opening.slice(0, 8)).join(" ");
  // Leave early if no pattern below can match, because they are slow to compile.
  if (!/^(run|exec|eval|invoke|send|make)/.test(phrase)) return [];
  const clue = (harm: Clue["harm"], words: string): Clue[] => [
    { harm, says: `its ${isNamed ? "name" : "description"} says ${quote(words)}` },
  ];

  const anything = RUNS_CODE.exec(phrase) ?? RUNS_ANY_QUERY.exec(phrase);
  const work = STARTS_WORK.exec(phrase);
  if (anything ?? work) {
    const texts = [
      named.join(" "),
      description,
      ...tool.arguments.map(({ schema }) => schema.get("description").string),
    ];
    if (CANNOT_WRITE.test(texts.join(" ")) || named.some((word) => verbOf(word)?.class === "reads" && word !== "query"))
      return [];
    return clue(anything ? "destroys" : "adds", (anything ?? work)?.[0] ?? "");
  }
  const runs = /^(run|execute)/.test(opening[0] ?? "") && !RESTRICTED.test(`${named.join(" ")} ${description}`);
  const keyword = runs ? SQL_WRITE.exec(description)?.[0] : undefined;
  return keyword ? clue("alters", keyword) : [];
}
