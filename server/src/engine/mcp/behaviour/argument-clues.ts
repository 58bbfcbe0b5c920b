import { asList, child, type Json, parsePointer } from "../../base/json";
import { anyPattern, pattern } from "../../base/patterns";
import { wordsOf } from "../../base/spelling";
import { quote } from "../../base/wording";
import verbs from "../../knowledge/verbs.json";
import type { Node } from "../../syntax/document/document";
import type { Tool } from "../definitions/tool";
import { schemasOf } from "../json-schema/subschemas";
import {
  type Clue,
  firstSentence,
  harmOf,
  LOSES_DATA,
  openingVerb,
  type Verb,
  verbInName,
  verbOf,
  writes,
} from "./words";

interface Argument {
  name: string;
  schema: Node;
  about: string;
  nested: boolean;
}

const CHOICE_KEYWORDS = new Set(["enum", "const", "items", "allOf", "anyOf", "oneOf", "$ref"]);
const FILTER = /\b(filter|only (return|include|show|list)|narrow|whose|that were|to (check|test|look up|search))/i;
const PERFORMS = /\bto (perform|execute|run|take|apply)\b/i;
const PLACE_NAME = /(file|filename|path|dir|directory|folder)( (name|path))?/;
const OUTPUT_NAME = pattern()`^((output|out|save|export|download) (to )?${PLACE_NAME}|save (to|as)|outfile)$`;
const ABOUT_OUTPUT = /^$|\b(output|saved|save to|writ|result|where|destination|export|download)/i;
const FILE_WORD = /\b(file|filename|filepath|path|dir|directory|folder)\b/;
const SAVES = anyPattern(
  [
    /\bto (save|write|export|download\b.*\b(to|into))\b/,
    /^(optional(ly)?\W+)?(save|write|export)s?\b/,
    /\b(will be|should be) (saved|written)/,
  ],
  "i",
);
const WHERE = /\b(where|(at|to|in|into|under) which)/;
const IS_SAVED = /(is|are|gets?) (written|saved|exported)\b/;
/** Matches "where the picture is written", which is a write by this call, but not "where the log is written by the daemon". */
const SAVED_THERE = pattern("i")`${WHERE} (\w+ ){1,4}${IS_SAVED}(?! (by|earlier|already|before))`;
const READS_FILE = /\b(to (read|load|parse|inspect|analy[sz]e)|existing)\b/i;
/** `deleteProtection` and `delete_branch_on_merge` are settings of something, and delete nothing now. */
const SETTING = /\b(protection|protected|on|after|enabled|allowed|policy)\b/;

const IF_SET = /(if|when) (set to )?\W?\w+\W?,? |whether to |set (to )?true to |true to /;
/** The words with which a switch's description leads up to its verb. */
const CONDITION = pattern("i")`^(optional\W+)?${IF_SET}?(also |automatically |actually |it |will )*`;
const SWITCH_VERB = /fix|repair|apply|save|write|persist|commit|push|publish|send|install/;
const WRITING_SWITCH_NAME = anyPattern([
  pattern()`^(auto ?)?${SWITCH_VERB}( (changes|fixes|edits|back|results?|to \w+|files?))?$`,
  /^in ?place$/,
  /^(auto create|create if|create missing|mark (as )?(read|seen))\b/,
]);
const STORE = /\b(disk|files?|database|db|repository|place)\b/;
const IN_PUBLIC = /\b(as an? (comment|review|issue)|to (slack|the channel))\b/;
const WRITING_ACTION = anyPattern([
  pattern()`(save|write|persist|store)s? .{0,40}\b(to|on|in|into|back)\b.{0,20}${STORE}`,
  /appl(y|ies) (the |all |any )?(\w+ )?(fix|change|edit|patch|migration)/,
  /(permanently )?deletes? (the|all|any|each)\b/,
  /removes? .{0,30}\b(files|records|branches)$/,
  /(updates?|removes?) .{0,40}\b(on|from) disk/,
  /marks? .{0,30}as (read|seen|done)/,
  pattern()`(posts?|publish(es)?|submits?) (the|an?|it|them) .{0,40}${IN_PUBLIC}`,
  /creates? .{0,40}if .{0,20}(missing|not exist|n't exist)/,
  /(modif(y|ies)|rewrites?|updates?|edits?) (the )?(source )?(files?|records?|database)\b/,
]);
const SWITCH_WRITES = pattern("i")`^${WRITING_ACTION}`;
const WRITING_STEM = /writ|sav|appl|delet|modif|chang|mak|send|creat|commit/;
const WRITES_UNLESS_DRY = anyPattern(
  [
    pattern()`\b(without|instead of|not|n't|before) (actually )?${WRITING_STEM}`,
    /\bfalse\b.{0,20}\b(writ|sav|appl|delet|modif|send|creat|commit)/,
  ],
  "i",
);
/** An option that changes only what is returned. */
const SHAPES_ANSWER = /\b(in|from|to|of) the (response|output|results?|answer)\b|\b(filter|cache)/i;

/**
 * A tool's arguments at any depth, because many servers wrap them in one object. Arguments inside a filter are left out,
 * since they only select what is read.
 */
function argumentsOf(tool: Tool): Argument[] {
  const aboutOf = ({ object }: Node): string =>
    [object?.description, object?.desc].find((text) => typeof text === "string") ?? "";
  const isInFilter = ({ path }: Node): boolean =>
    path.slice(tool.node.path.length).some((key) => /filter|where|criteria/i.test(String(key)));
  const nested = schemasOf(tool)
    .input.filter(({ keyword, outer, node }) => keyword === "properties" && outer?.outer && !isInFilter(node))
    .map(({ node }) => ({ name: node.name, schema: node, nested: true, about: aboutOf(node) }));
  return [
    ...tool.arguments.map(({ name, schema }) => ({ name, schema, nested: false, about: aboutOf(schema) })),
    ...nested,
  ];
}

function choicesOf(schema: Node, { inputSchema }: Tool): string[] {
  const branches = [
    schema,
    ...["items", "allOf", "anyOf", "oneOf"].flatMap((keyword) => schema.get(keyword).oneOrMany()),
  ];
  const referred = branches.flatMap((branch) =>
    branch
      .get("$ref")
      .strings()
      .map(({ text }) => inputSchema.at(parsePointer(text))),
  );
  return [...branches, ...referred]
    .flatMap((branch) => [...branch.get("enum").strings(), ...branch.get("const").strings()])
    .map(({ text }) => text);
}

function fromActions({ name, schema, about }: Argument, tool: Tool, named: Verb | undefined): Clue[] {
  if (!schema.keys.some((keyword) => CHOICE_KEYWORDS.has(keyword))) return [];
  const words = wordsOf(name);
  const ofOperations = name === "type" && schema.path.some((key) => key === "operations" || key === "actions");
  const isAction = ofOperations || words[0] === "action" || verbs.actionArguments.includes(words.at(-1) ?? "");
  if (!isAction) return [];
  // Tools that are generated from an API often have no verb in their name.
  const reads = named?.class === "reads" || tool.description.startsWith("GET /");
  // A tool that lists events, checks a permission or creates a rule can have an `action` of "delete" without deleting
  // anything.
  const aboutActions =
    FILTER.test(about) ||
    named?.class === "rehearses" ||
    ((reads || ["create", "grant"].includes(named?.word ?? "")) && !PERFORMS.test(about));
  const choices = choicesOf(schema, tool);
  const mending = FILTER.test(about) ? undefined : choices.find((choice) => /^(fix|auto_?fix|repair)$/i.test(choice));
  if (aboutActions) return mending ? [{ harm: "alters", says: `its ${quote(name)} can be ${quote(mending)}` }] : [];
  // Whether a word that is often a noun means a write here. A calculator's "add" does not, and nor does a mode called
  // "start".
  const isPlain = ({ word }: Verb): boolean =>
    verbs.plainActions.includes(word) &&
    words.at(-1) !== "mode" &&
    !choices.some((choice) => verbs.arithmetic.includes(choice));
  return choices.flatMap((choice) => {
    const verb = verbInName(choice);
    return writes(verb) && (verb.class !== "writesOrNoun" || isPlain(verb))
      ? [{ harm: harmOf(verb, `${choice} ${tool.name}`), says: `its ${quote(name)} can be ${quote(choice)}` }]
      : [];
  });
}

function writesFile({ name, schema, about }: Argument): boolean {
  if (!/file|path|dir|folder|save/i.test(name)) return false;
  const spaced = wordsOf(name).join(" ");
  if (FILE_WORD.test(spaced) && SAVES.test(about)) return true;
  if (FILE_WORD.test(spaced) && SAVED_THERE.test(about) && !READS_FILE.test(about)) return true;
  return (
    OUTPUT_NAME.test(spaced) &&
    schema.get("type").value !== "boolean" &&
    ABOUT_OUTPUT.test(about) &&
    !READS_FILE.test(about)
  );
}

function isDestructiveSwitch({ name, schema, about, nested }: Argument, named: Verb | undefined): boolean {
  // A nested switch such as `delete` usually clears only one field of one item.
  if (nested || schema.object?.type !== "boolean") return false;
  const words = wordsOf(name);
  if (SETTING.test(words.join(" "))) return false;
  const verb = verbOf(words[words[0] === "force" || words[0] === "allow" ? 1 : 0]);
  // On a tool that reads, switches such as `truncate` and `drop_nulls` only shape the answer, so only the plainest verbs
  // count.
  if (!writes(named)) return ["overwrite", "delete", "purge"].includes(verb?.word ?? "");
  return (
    verb?.class === "destroys" ||
    ((words[0] === "force" || verb?.class === "alters" || verb?.class === "removes") &&
      (LOSES_DATA.test(about) || openingVerb(about.replace(/^if \w+,?/i, ""))?.class === "destroys"))
  );
}

const isBoolean = (schema: Json | undefined): boolean => asList(child(schema, "type")).includes("boolean");

/** Whether an option makes a tool write, as `fix` does with "Apply the fixes and save the file". */
function isWritingSwitch({ name, schema, about, nested }: Argument): boolean {
  if (nested || !(isBoolean(schema.value) || asList(schema.object?.anyOf).some(isBoolean))) return false;
  const spaced = wordsOf(name).join(" ");
  if (/^(dry ?run|preview( only)?)$/.test(spaced)) return WRITES_UNLESS_DRY.test(about);
  if (SHAPES_ANSWER.test(about)) return false;
  const action = firstSentence(about).replace(CONDITION, "");
  return (
    SWITCH_WRITES.test(action) ||
    (WRITING_SWITCH_NAME.test(spaced) &&
      (about === "" || /^(fix|auto|repair)/i.test(action) || writes(openingVerb(action))))
  );
}

export function argumentClues(tool: Tool): Clue[] {
  const named = verbInName(tool.name ?? "");
  return argumentsOf(tool).flatMap((argument): Clue[] => {
    if (writesFile(argument)) return [{ harm: "adds", says: `its argument ${quote(argument.name)} writes a file` }];
    if (isDestructiveSwitch(argument, named))
      return [{ harm: "destroys", says: `it has the switch ${quote(argument.name)}` }];
    if (isWritingSwitch(argument)) return [{ harm: "adds", says: `its switch ${quote(argument.name)} makes it write` }];
    return fromActions(argument, tool, named);
  });
}
