import type { Node } from "../document/node";
import verbs from "../knowledge/verbs.json";
import { wordsOf } from "../spelling";
import type { Tool } from "../survey/tool";
import { quote } from "../wording";
import { firstSentence, mentionsAny, openingVerb, type Verb, verbInName, verbOf, writes } from "./words";

/** Something in a definition that shows what the tool really does. */
export interface Clue {
  /** How much it changes: "destroys" cannot be additive, "alters" may not be, and "adds" is. */
  harm: "destroys" | "alters" | "adds";
  /** A clause: 'its name says "delete"'. */
  says: string;
}

const DISCLAIMER =
  /\b(does(n't| not) (actually )?(modify|change|delete|write|save|send|create|execute|persist|apply)|without (actually )?(modifying|changing|deleting|writing|saving|sending|creating|executing|applying)|dry[- ]run only|nothing is (changed|deleted|written|saved|sent)|no changes are made|would be (deleted|removed|changed))\b/i;
const FILTER = /\b(filter|only (return|include|show|list)|narrow|whose|that were|to (check|test|look up|search))/i;
const PERFORMS = /\bto (perform|execute|run|take|apply)\b/i;
const OUTPUT_NAME =
  /^((output|out|save|export|download) (to )?(file|filename|path|dir|directory|folder)( (name|path))?|save (to|as)|outfile)$/;
const FILE_WORD = /\b(file|filename|filepath|path|dir|directory|folder)\b/;
const SAVES =
  /(\bto (save|write|export|download)\b|^(optional(ly)?\W+)?(save|write|export)s?\b|\b(will be|should be) (saved|written))/i;
const READS_FILE = /\b(to (read|load|parse|inspect|analy[sz]e)|existing)\b/i;
const OVERWRITES =
  /(?<!\b(not|never|n't|without|no|avoid|prevent|prevents) (\w+ )?)\b(overwrit(es|ing)|will (be )?overwrit(e|ten)|permanently (deletes?|removes?))\b/i;

function harmOf({ class: verbClass }: Verb): Clue["harm"] {
  return verbClass === "destroys" || verbClass === "alters" ? verbClass : "adds";
}

/** The name and the description are weighed together, because either alone has too many innocent readings. */
function fromPurpose({ name = "", description }: Tool): Clue[] {
  const named = verbInName(name);
  const described = openingVerb(description);
  if (
    DISCLAIMER.test(description) ||
    mentionsAny(`${name} ${firstSentence(description).split(/\s+/).slice(0, 4).join(" ")}`, "computed")
  )
    return [];
  if (described && !writes(described)) return [];
  if (writes(named)) {
    const couldBeNoun =
      named.class === "writesOrNoun" ||
      (wordsOf(name)[0] !== named.word && wordsOf(name).at(-1) !== named.word) ||
      mentionsAny(name, "nouns");
    if (couldBeNoun && !described && named.class !== "destroys") return [];
    const wholesale = named.class === "alters" && wordsOf(name).some((word) => word === "many" || word === "all");
    const harm = wholesale || described?.class === "destroys" ? "destroys" : harmOf(named);
    return [{ harm, says: `its name says ${quote(wholesale ? name : named.word)}` }];
  }
  const telling = described?.class === "destroys" || (described?.class === "alters" && !named);
  return described && telling
    ? [
        {
          harm: harmOf(described),
          says: `its description starts with ${quote(firstSentence(description).split(/\s+/).slice(0, 4).join(" "))}`,
        },
      ]
    : [];
}

function choicesOf(schema: Node): string[] {
  const branches = [schema, schema.get("items"), ...schema.get("anyOf").items(), ...schema.get("oneOf").items()];
  return branches
    .flatMap((branch) => [...branch.get("enum").strings(), ...branch.get("const").strings()])
    .map(({ text }) => text);
}

type Argument = Tool["arguments"][number];

function fromActions(argument: Argument, about: string, { name = "" }: Tool): Clue[] {
  const named = verbInName(name);
  const isAction =
    verbs.actionArguments.includes(wordsOf(argument.name).at(-1) ?? "") || wordsOf(argument.name)[0] === "action";
  // A tool that lists events, or checks a permission, also has an `action` that can be "delete".
  const aboutActions =
    FILTER.test(about) || named?.class === "rehearses" || (named?.class === "reads" && !PERFORMS.test(about));
  if (!isAction || aboutActions) return [];
  return choicesOf(argument.schema).flatMap((choice) => {
    const verb = verbInName(choice);
    return writes(verb) && verb.class !== "writesOrNoun"
      ? [{ harm: harmOf(verb), says: `its ${quote(argument.name)} can be ${quote(choice)}` }]
      : [];
  });
}

function fromArgument(argument: Argument, tool: Tool): Clue[] {
  const about = argument.schema.get("description").string ?? argument.schema.get("desc").string ?? "";
  const words = wordsOf(argument.name);
  const spaced = words.join(" ");
  const takesPath = argument.schema.get("type").value !== "boolean" || SAVES.test(about);
  if (takesPath && (OUTPUT_NAME.test(spaced) ? !READS_FILE.test(about) : FILE_WORD.test(spaced) && SAVES.test(about))) {
    return [{ harm: "adds", says: `its argument ${quote(argument.name)} writes a file` }];
  }
  const isSwitch =
    argument.schema.get("type").value === "boolean" &&
    verbOf(words[words[0] === "force" || words[0] === "allow" ? 1 : 0])?.class === "destroys";
  // On a tool that reads, `truncate` and `drop_nulls` shape the answer.
  const shapesAnswer =
    !writes(verbInName(tool.name ?? "")) && !["overwrite", "delete", "purge"].includes(words[0] ?? "");
  return isSwitch && !shapesAnswer
    ? [{ harm: "destroys", says: `it has the switch ${quote(argument.name)}` }]
    : fromActions(argument, about, tool);
}

/** The strongest clue that a tool writes, if there is any. */
export function strongestClue(tool: Tool): Clue | undefined {
  const admission = writes(verbInName(tool.name ?? "")) ? OVERWRITES.exec(tool.description)?.[0] : undefined;
  const clues: Clue[] = [
    ...fromPurpose(tool),
    ...(admission ? [{ harm: "destroys", says: `its description says ${quote(admission)}` } satisfies Clue] : []),
    ...tool.arguments.flatMap((argument) => fromArgument(argument, tool)),
  ];
  return clues.find(({ harm }) => harm === "destroys") ?? clues.find(({ harm }) => harm === "alters") ?? clues[0];
}

/** Whether the name and the description agree that a tool only reads, and nothing says otherwise. */
export function seemsToRead(tool: Tool): boolean {
  return (
    verbInName(tool.name ?? "")?.class === "reads" && !writes(openingVerb(tool.description)) && !strongestClue(tool)
  );
}
