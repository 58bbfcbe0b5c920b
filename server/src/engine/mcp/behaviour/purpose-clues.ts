import { anyPattern, pattern } from "../../base/patterns";
import { wordsOf } from "../../base/spelling";
import { quote } from "../../base/wording";
import verbs from "../../knowledge/verbs.json";
import type { Tool } from "../definitions/tool";
import {
  type Clue,
  firstSentence,
  harmOf,
  inflectedVerb,
  LOSES_DATA,
  mentionsAny,
  openingVerb,
  openingWords,
  type Verb,
  verbInName,
  writes,
} from "./words";

const MODIFY_ANYTHING = /(modify|change) (any\w*|data|state|files?|the|your|it|or)/;
const WRITING = /modifying|changing|deleting|writing|saving|sending|creating|executing|applying/;
const CHANGES_NOTHING = anyPattern([
  pattern()`does(n't| not) (actually )?(${MODIFY_ANYTHING}|delete|write|save|send|create|execute|persist|apply)`,
  pattern()`without (actually )?${WRITING}`,
  /dry[- ]run only|nothing is (changed|deleted|written|saved|sent)|no changes are made/,
]);
const DISCLAIMER = pattern("i")`\b${CHANGES_NOTHING}\b|^[^.]*\bwould be (deleted|removed|changed)\b`;
const IRREVERSIBLE = /\b(cannot|can't|can not) be (undone|reversed|recovered)|\bis irreversible\b/i;
const A_READ = /search|query|question|prompt|research|crawl|ping|get|lookup|analysis|scan/;
/** Verbs such as "start" and "send" also begin reads, as in "Starts a search" and "Sends a query". */
const STARTS_READING = pattern()`^(?:start|send|submit|launch|post|trigger)s? (?:\w+ ){0,3}?${A_READ}\b`;
/** Matches actions on a page or a screen, such as "Performs a click", whose first word is not a writing verb. */
const GESTURE = anyPattern([
  /^(?:perform|simulate)s? (?:an? )?(?:\w+ )?(click|tap|drag|swipe|key ?press)\b/,
  /^(types?) (?:\w+ ){0,3}?(?:text|into|string|keys|characters)\b/,
  /^(selects? an? option|handles? an? dialog)/,
]);
const STORE = /\b(?:files?|disk|directory|folder|filesystem|database|path)\b/;
const SECOND_ACTION = anyPattern([
  pattern()`(?:save|write|store)s? .{0,40}?\b(?:to|as|in|on|into) .{0,30}?${STORE}`,
  /saves? (?:it|them)\b/,
  /(?:delete|archive)s? (?:it|them)\b/,
  /marks? .{0,20}?as (?:read|seen)/,
]);
const DOWNLOADS_TO_DISK = /^downloads? .{0,60}?\bto (?:an? |the )?(?:local|disk)\b/;
/** A write that follows a read, as in "Takes a screenshot and saves it to a file". */
const SIDE_EFFECT = pattern("i")`\b(?:and|then) (?:optionally )?${SECOND_ACTION}|${DOWNLOADS_TO_DISK}`;

/** Closing a connection or choosing the active project changes nothing outside the session. */
const ABOUT_SESSION = anyPattern([
  /^(?:close|switch|start|stop|reset)e?s? (?:\w+ ){0,4}?(connection|session)\b/,
  /^(?:activate|switch)e?s? (?:\w+ ){0,2}?(project|workspace|tab|window|toolset)\b/,
]);

const opening = (description: string): string => firstSentence(description).split(/\s+/).slice(0, 4).join(" ");

/** The verbs that follow the first, as in "Finds the record and deletes it". */
function laterVerbs(description: string): Verb[] {
  const joined = firstSentence(description)
    .toLowerCase()
    .matchAll(/\b(?:and|or|then) (?:\w+ly )?(\w+)/g);
  return [...joined].flatMap(([, word = ""]) => inflectedVerb(word) ?? []);
}

/** The verbs of a tool that does several things, as in "List, create or close tabs" and "Manage tabs: list, create, close". */
function listedVerbs(description: string): Verb[] {
  const sentence = firstSentence(description).toLowerCase();
  const list = /^manages? [^:(]*(?:[:(]| - )(.*)|^\w+(?:(?:,? (?:or|and) |, |\/)\w+)+/s.exec(sentence);
  const items = (list?.[1] ?? list?.[0] ?? "").split(/,|\/|\b(?:or|and)\b/);
  const found = items.flatMap((item) => inflectedVerb(wordsOf(item)[0] ?? "") ?? []);
  return found.length > 1 ? found : [];
}

/** Whether the first word is surely a verb. It is in "Commit the changes", and is not in "Commit history of a branch". */
function opensAsVerb(description: string): boolean {
  return verbs.determiners.includes(openingWords(description)[1] ?? "");
}

function fromName({ name = "", description }: Tool, named: Verb, described: Verb | undefined): Clue[] {
  const words = wordsOf(name);
  const isSurelyVerb = described !== undefined && (opensAsVerb(description) || /^(set|add)$/.test(described.word));
  const isAboutThings = mentionsAny(words.at(-1) ?? "", "nouns") && !isSurelyVerb;
  // Many servers put their own name first, as in `notes_update_page`, so a verb in second place still leads the name.
  const followsPrefix = words[1] === named.word && words.length > 2;
  const inTheMiddle =
    !followsPrefix &&
    named.word !== "create" &&
    words[0] !== named.word &&
    words.at(-1) !== named.word &&
    !words.includes("and") &&
    !words.includes("or");
  // Without a description, a word that is often a noun counts as a verb only if it is a plain action, as in `add_note`.
  const isPlain =
    description.trim() === "" && words[0] === named.word && words.length > 1 && verbs.plainActions.includes(named.word);
  const isDoubtful =
    named.class === "writesOrNoun"
      ? (!described && !isPlain) || isAboutThings
      : !described && named.class !== "destroys" && (inTheMiddle || isAboutThings);
  if (isDoubtful) return [];

  const wholesale = named.class === "alters" && (words.includes("many") || words.includes("all"));
  const harm = harmOf(named, name);
  const clue: Clue = {
    harm: wholesale || described?.class === "destroys" ? "destroys" : harm,
    says: `its name says ${quote(wholesale ? name : named.word)}`,
  };
  const admission = (LOSES_DATA.exec(description) ?? (harm === "adds" ? null : IRREVERSIBLE.exec(description)))?.[0];
  return admission ? [clue, { harm: "destroys", says: `its description says ${quote(admission)}` }] : [clue];
}

function fromDescription({ name = "", description }: Tool, named: Verb | undefined, described: Verb): Clue[] {
  // A tool that only computes can also "create", "remove" or "replace" text, so those verbs count only with a word such as
  // "new".
  const isClear = verbs.computing.includes(described.word)
    ? /^\w+ (an? )?(new|existing)\b|^(remove|update|edit)s? an? /.test(openingWords(description).join(" "))
    : described.class !== "writesOrNoun" || opensAsVerb(description);
  return described.class === "destroys" || (isClear && !named)
    ? [{ harm: harmOf(described, name), says: `its description starts with ${quote(opening(description))}` }]
    : [];
}

/** The verb of a tool's name. Where several words could be it, as in `cancel_build`, the one that opens the description wins. */
function namedVerb({ name = "", description }: Tool): Verb | undefined {
  const inName = verbInName(name);
  const opens = openingVerb(description);
  const words = wordsOf(name);
  if (!inName || !writes(opens) || !words.includes(opens.word)) return inName;
  const comesFirst = words.indexOf(opens.word) < words.indexOf(inName.word);
  return inName.class === "writesOrNoun" || (!writes(inName) && comesFirst && opensAsVerb(description))
    ? opens
    : inName;
}

/** Clues in what a tool does besides its first verb. */
function fromOtherVerbs({ name = "", description }: Tool): Clue[] {
  const listed = listedVerbs(description).filter(
    (verb) => writes(verb) && (verb.class !== "writesOrNoun" || verbs.plainActions.includes(verb.word)),
  );
  const effect = SIDE_EFFECT.exec(firstSentence(description))?.[0];
  return [
    // In "Set or remove the type", removing is only another way to update.
    ...listed.map((verb) => ({
      harm: verb.class === "removes" ? ("alters" as const) : harmOf(verb, name),
      says: `its description says ${quote(verb.word)}`,
    })),
    ...(effect ? [{ harm: "adds" as const, says: `its description says ${quote(effect)}` }] : []),
  ];
}

/** The name and the description are weighed together, because either alone has too many innocent readings. */
export function purposeClues(tool: Tool): Clue[] {
  const { name = "", description } = tool;
  const named = namedVerb(tool);
  const start = openingWords(description).join(" ");
  const isDoneLater = writes(named) && laterVerbs(description).some(({ word }) => word === named.word);
  const described = isDoneLater ? named : openingVerb(description);
  const onlyComputes =
    verbs.computing.includes((described ?? named)?.word ?? "") &&
    mentionsAny(`${name} ${opening(description)}`.replace(/helm.chart/gi, ""), "computed");
  // A tool with a dry-run switch often says "nothing is changed" of that mode alone, so only its first sentence can disclaim
  // writing.
  const canRehearse = tool.arguments.some((argument) => /^dry_?run$/i.test(argument.name));
  if (onlyComputes || DISCLAIMER.test(canRehearse ? firstSentence(description) : description)) return [];

  const gesture = named?.class === "reads" ? undefined : GESTURE.exec(start)?.[0];
  if (gesture) return [{ harm: "adds", says: `its description says ${quote(gesture)}` }];
  const others = fromOtherVerbs(tool);
  if ((described && !writes(described)) || STARTS_READING.test(start) || ABOUT_SESSION.test(start)) return others;
  if (writes(named)) return [...fromName(tool, named, described), ...others];
  return [...(described ? fromDescription(tool, named, described) : []), ...others];
}
