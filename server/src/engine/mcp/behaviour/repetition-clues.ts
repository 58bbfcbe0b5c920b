import { anyPattern } from "../../base/patterns";
import { wordsOf } from "../../base/spelling";
import { quote } from "../../base/wording";
import known from "../../knowledge/repetition.json";
import type { Tool } from "../definitions/tool";
import { schemasOf } from "../json-schema/subschemas";
import { proseOf } from "./prose";
import { openingVerb, openingWords, verbInName, writes } from "./words";

const REPEAT_KEY =
  /idempoten|dedup|nonce|\b(request|client|external|transaction|txn|operation) (\w+ )?(id|token|key)\b/;
const NAMES_REPEAT =
  /idempoten|dedup|duplicate|\b(twice|again|repeat|retr(y|ie)|re-?(run|call|send)|at most once|no-?op)/;
const KEEPS_EXISTING = /\b(upsert|ensure|already|exists|unique|overwrit|replac|reuse|or (update|return|get|edit))/;
const EXPLAINS_REPEAT = anyPattern([NAMES_REPEAT, KEEPS_EXISTING], "i");

const singular = (word: string): string => word.replace(/ies$/, "y").replace(/s$/, "");

/** Whether an argument identifies the thing that is made. In `create_page`, `name` and `page_id` do, and `parent_id` does not. */
function identifies(argument: string[], things: string[]): boolean {
  const [last = "", qualifier] = argument.map(singular).toReversed();
  const isOwn = qualifier === undefined || qualifier === "new" || things.includes(qualifier);
  return things.includes(last) || (known.identifiers.includes(last) && (isOwn || last === "path"));
}

/** A clause that says why each call of a tool has an effect of its own, if its definition shows that. */
export function repetitionClue(tool: Tool): string | undefined {
  const { name = "", description } = tool;
  const words = wordsOf(name);
  const verb = words.find((word) => [...known.creates, ...known.accumulates, ...known.emits].includes(word));
  const inName = verbInName(name);
  const described = openingVerb(description);
  if (!verb || (inName && inName.word !== verb && inName.class !== "writesOrNoun")) return undefined;
  if ((described && !writes(described)) || words.includes("or") || words.includes("if")) return undefined;

  const argumentNames = schemasOf(tool)
    .input.filter(({ keyword }) => keyword === "properties")
    .map(({ node }) => wordsOf(node.name));
  // An idempotency key makes a repeat harmless. If no arguments are listed, the tool may have such a key that cannot be seen
  // here.
  if (argumentNames.length === 0 || argumentNames.some((argument) => REPEAT_KEY.test(argument.join(" "))))
    return undefined;
  if (proseOf(tool).some(({ text }) => EXPLAINS_REPEAT.test(text))) return undefined;

  const after = words.slice(words.indexOf(verb) + 1);
  const things = (after.length > 0 ? after : words.slice(0, -1)).map(singular);
  const thing = things.at(-1) ?? "";
  if (known.accumulates.includes(verb)) return `its name says ${quote(verb)}`;
  if (known.emitted.includes(thing)) {
    const isKeyed = argumentNames.some((argument) =>
      [`${thing} id`, "name", "filename", "path", "key"].includes(argument.join(" ")),
    );
    return isKeyed ? undefined : `its name says ${quote(`${verb} ${thing}`)}`;
  }
  const opening = openingWords(description).slice(0, 3);
  const makesRecord = known.creates.includes(verb) || (verb === "add" && opening.includes("new"));
  if (!makesRecord || known.notRecords.includes(thing)) return undefined;
  return argumentNames.some((argument) => identifies(argument, things)) ? undefined : `its name says ${quote(verb)}`;
}
