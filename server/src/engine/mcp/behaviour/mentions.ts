import { once } from "../../base/collections";
import { objectsIn, type Path } from "../../base/json";
import { anyPattern, pattern } from "../../base/patterns";
import { wordsOf } from "../../base/spelling";
import type { Tool } from "../definitions/tool";
import { proseOf } from "./prose";
import { verbOf } from "./words";

/** A name that a description uses as that of a tool or of an argument. */
export interface Mention {
  /** The path of the description within the tool. */
  path: Path;
  name: string;
}

const COMPOUND_NAME = /[a-z][a-z\d]*(?:[_-]+[a-z\d]+|[A-Z][a-z\d]*)+/;
const WORD_IN_BACKTICKS = /(?<=`)[a-z]\w*(?=`)/;
const QUOTED_ARGUMENT = /[a-z]+(?=['"] (?:parameter|argument))/;
const NAME = anyPattern([COMPOUND_NAME, WORD_IN_BACKTICKS, QUOTED_ARGUMENT]);
/** A name that is no part of a path, an address or a longer name. */
const IDENTIFIER = pattern("g")`(?<![\w./$@{<:-])${NAME}(?![\w/*<{-]|\.\w)`;

const QUOTE = /[`'"]?/;
const CALLING = /call|calls|calling|use|using|run|invoke|see|see also:?/;
const LEADING_TO_TOOL = /via|from|by|with|try|prefer|after|before|then|unlike|than|poll|tool/;
const BEFORE_TOOL = pattern("i")`\b(${CALLING}|${LEADING_TO_TOOL})\s+(the\s+)?${QUOTE}$`;
const AFTER_TOOL = /^[`'"]?(\(\)|\s+(tool|first|instead)\b)/i;
/**
 * Matches after the name in "a prior get_user call". It counts only if the name holds a verb, since "an api_v2 call" names
 * no tool.
 */
const AFTER_CALLED = /^[`'"]?\s+call\b/i;

const FORMER = /removed|retired|deprecated|legacy|old|former(ly)?|previously( called| named)?/;
const SUCCEEDED = /renamed from|replaces|supersedes/;
const ANOTHER_SERVERS = /(?<!(this|the) )(server|mcp)['’]s/;
const IS_GONE = /(was|is|has been) (removed|renamed|retired|replaced|deprecated|gone)|no longer|does not exist/;
const OF_ANOTHER_SERVER = /(of|from|on|in) (another|the \w+( mcp)?) server/;
/** Matches where the text says that a name is a former one, or another server's. Such a name misleads no model. */
const BEFORE_ABSENT = pattern("i")`\b(${FORMER}|${SUCCEEDED}|${ANOTHER_SERVERS})\s+(the\s+)?${QUOTE}$`;
const AFTER_ABSENT = pattern("i")`^${QUOTE}(\(\))?( tool| parameter| argument)? (${IS_GONE}|${OF_ANOTHER_SERVER})`;

const PASSING = /pass|passing|set|setting|provide|specify|supply|use|omit|requires?|parameter|argument/;
const BEFORE_ARGUMENT = pattern("i")`\b${PASSING}\s+(the\s+|an?\s+)?${QUOTE}$`;
const AFTER_ARGUMENT = /^[`'"]?\s+(parameter|param|argument|arg|flag|option)\b/i;
/** Matches an argument that is meant for another tool, as in "pass `id` to get_user". */
const FOR_OTHER_TOOL = /^[^.]{0,80}\b(to|in|of|on|for) (the )?`?\w+_\w/;
/** For how many characters after a tool's name the text is taken to be about that tool. */
const NEAR_TOOL = 120;
/** The lines of a docstring that each describe an argument, as in "    limit (int): The most rows". */
const ARGUMENT_SECTION = /^[ \t]*(?:Args|Arguments|Parameters):[ \t]*\n((?:[ \t]*\S.*\n?)*)/m;
const ARGUMENT_LINE = /^[ \t]*(?:- )?([a-z]\w*)(?: \([^)\n]*\))?:/gm;

/** Whether a name is a key or a value anywhere in a tool. It is then an argument, a field or a choice, and is not stale. */
export function isDefinedIn({ node }: Tool, name: string): boolean {
  return [...objectsIn(node.value ?? null)].some(
    (object) => Object.hasOwn(object, name) || Object.values(object).flat().includes(name),
  );
}

function documentedArguments(description: string): string[] {
  const section = ARGUMENT_SECTION.exec(description)?.[1]?.split(/^[ \t]*[A-Z]\w*:/m)[0];
  return section ? [...section.matchAll(ARGUMENT_LINE)].map(([, name = ""]) => name) : [];
}

/** The names that a tool's descriptions use for tools and for its own arguments. */
export function mentionsIn(tool: Tool): { tools: Mention[]; arguments: Mention[] } {
  const tools: Mention[] = [];
  const own: Mention[] = [];
  const { parameters } = tool;
  for (const { node, text } of proseOf(tool)) {
    if (!/[_`'"]|[a-z][A-Z-]/.test(text)) continue;
    const path = once(() => node.path.slice(tool.node.path.length));
    let lastTool = -Infinity;
    for (let match; (match = IDENTIFIER.exec(text));) {
      const { 0: name, index } = match;
      if (Object.hasOwn(parameters, name)) continue;
      const before = text.slice(Math.max(index - 24, 0), index);
      const after = text.slice(index + name.length, index + name.length + 16);
      const isQuoted = /[`'"]$/.test(before);
      // Without quotes, "read-only" is a word and not a name.
      if (!isQuoted && name.includes("-") && !AFTER_TOOL.test(after)) continue;
      const words = wordsOf(name);
      const namesAction = words.length > 1 && words.some((word) => verbOf(word));
      const isTool =
        AFTER_TOOL.test(after) ||
        (namesAction && (BEFORE_TOOL.test(before) || before.endsWith("`") || AFTER_CALLED.test(after)));
      const isArgument =
        AFTER_ARGUMENT.test(after) ||
        BEFORE_ARGUMENT.test(before) ||
        (after.startsWith("=") && /\b(with|if|when) `*$/i.test(before));
      if (!isTool && !isArgument) continue;
      const end = index + name.length;
      const isKnownAbsent = BEFORE_ABSENT.test(before) || AFTER_ABSENT.test(text.slice(end, end + 60));
      if (isTool && !isKnownAbsent && !AFTER_ARGUMENT.test(after)) tools.push({ path: path(), name });
      // An argument that is named near another tool may be that tool's.
      if (
        isArgument &&
        !isKnownAbsent &&
        index - lastTool > NEAR_TOOL &&
        !FOR_OTHER_TOOL.test(text.slice(index, index + 140))
      )
        own.push({ path: path(), name });
      if (isTool) lastTool = index;
    }
  }
  for (const name of documentedArguments(tool.description))
    if (!Object.hasOwn(parameters, name)) own.push({ path: ["description"], name });
  return { tools, arguments: own };
}
