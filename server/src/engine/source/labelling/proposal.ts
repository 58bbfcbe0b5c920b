import type { JsonObject } from "../../base/json";
import { wordsOf } from "../../base/spelling";
import { seemsToRead, strongestClue } from "../../mcp/behaviour/clues";
import { openingVerb, verbInName, writes } from "../../mcp/behaviour/words";
import type { Hint, Tool } from "../../mcp/definitions/tool";
import { changesSomething, type HandlerEffect } from "../handlers/effects";

/**
 * Works out the hints and action metadata that a tool's name, description and handler show. What they do not show is
 * unknown, and is not written: the default applies anyway, and written out it would look like a decision.
 */

export interface ProposedHint {
  hint: Hint;
  value: boolean;
  /** Why, as a clause. */
  evidence: string;
  effect?: HandlerEffect;
  /** True if hosts would then ask less than they do without the hint. */
  isLooser: boolean;
}

export interface Proposal {
  hints: ProposedHint[];
  /** The hints that the tool lacks, and that nothing shows. */
  unknown: Hint[];
  metadata?: JsonObject;
  /** For each field of the metadata, its value and why. */
  metadataEvidence: string[];
  isLooser: boolean;
}

/** Which labels a tool lacks. The others are taken as they are written. */
interface Lacking {
  hint: (hint: Hint) => boolean;
  metadata: boolean;
}

type Guess = Pick<ProposedHint, "value" | "evidence" | "effect">;
/** Absent if the handler was not found. */
type Effects = HandlerEffect[] | undefined;

/** A tool with such a word in its name does whatever the text that it is given says. */
const RUNS_TEXT = ["query", "run", "exec", "execute", "eval", "evaluate", "sql", "graphql", "cypher"];

const ONLY_ADDS = ["create", "add", "insert", "append", "send", "post", "invite"];

const shownBy = (effect: HandlerEffect): Omit<Guess, "value"> => ({
  evidence: `its handler ${effect.says}`,
  effect,
});

const mayWrite = ({ kind }: HandlerEffect): boolean => kind === "unclear" || kind === "unfollowed";

function guessReadOnly(tool: Tool, effects: Effects): Guess | undefined {
  const change = effects?.find(changesSomething);
  if (change) return { value: false, ...shownBy(change) };
  const clue = strongestClue(tool);
  if (clue) return { value: false, evidence: clue.says };
  if (tool.hint("destructiveHint").value === true) return { value: false, evidence: "it is marked destructive" };
  if (!effects || effects.some(mayWrite)) return undefined;
  const named = verbInName(tool.name ?? "");
  const verb = named ?? openingVerb(tool.description);
  if (verb?.class !== "reads" || writes(openingVerb(tool.description))) return undefined;
  const says = `its ${named ? "name" : "description"} says "${verb.word}"`;
  const runsText = wordsOf(tool.name ?? "").some((word) => RUNS_TEXT.includes(word));
  const reading = effects.find(({ kind }) => kind === "reads" || kind === "reaches" || kind === "fetches");
  const callsUnknown = effects.some(({ kind }) => kind === "opaque");
  // Reading a file, such as its settings, says nothing of what else a handler does.
  const isAside = callsUnknown && reading?.through === "file";
  if (reading && !isAside && (!runsText || reading.through === "GET"))
    return { value: true, effect: reading, evidence: `${says}, no write was found, and its handler ${reading.says}` };
  return seemsToRead(tool) && !runsText && !callsUnknown
    ? { value: true, evidence: `${says}, and its handler calls nothing that could write` }
    : undefined;
}

function guessDestructive(tool: Tool, effects: Effects): Guess | undefined {
  const verb = verbInName(tool.name ?? "");
  const isNamedAsAdding = ONLY_ADDS.includes(verb?.word ?? "");
  // A PUT, or a file that is written, may as well make something new.
  const overwrite =
    verb?.class === "adds" || isNamedAsAdding ? undefined : effects?.find(({ kind }) => kind === "alters");
  const harm = effects?.find(({ kind }) => kind === "destroys") ?? overwrite;
  if (harm) return { value: true, ...shownBy(harm) };
  const clue = strongestClue(tool);
  if (clue && clue.harm !== "adds") return { value: true, evidence: clue.says };
  const addition = effects?.some((effect) => mayWrite(effect) || effect.kind === "alters")
    ? undefined
    : effects?.find(({ kind }) => kind === "adds");
  return clue && addition && isNamedAsAdding
    ? { value: false, effect: addition, evidence: `${clue.says}, and its handler only ${addition.says}` }
    : undefined;
}

/**
 * A request to a fixed service shows neither an open world nor a closed one. A database or a library may be anywhere, so
 * only a handler that uses files alone is known to stay on this machine.
 */
function guessOpenWorld(effects: Effects = []): Guess | undefined {
  const request = effects.find(({ kind }) => kind === "fetches");
  if (request) return { value: true, ...shownBy(request) };
  const [first] = effects;
  return first && effects.every(({ through }) => through === "file")
    ? { value: false, effect: first, evidence: `its handler ${first.says}, and calls nothing else outside the project` }
    : undefined;
}

/** Code does not say who can read a result or who wrote it, so `returnMetadata` is never proposed. */
function guessMetadata(
  tool: Tool,
  effects: Effects,
  isReadOnly: boolean,
): Pick<Proposal, "metadata" | "metadataEvidence"> {
  const deletion = effects?.find(({ kind }) => kind === "destroys");
  if (deletion && !isReadOnly)
    return {
      metadata: { outcome: "irreversible" },
      metadataEvidence: [`outcome: irreversible, as its handler ${deletion.says}`],
    };
  if (!isReadOnly || guessReadOnly(tool, effects)?.value !== true) return { metadataEvidence: [] };
  const isLocal = guessOpenWorld(effects)?.value === false && tool.hint("openWorldHint").value !== true;
  return {
    metadata: { ...(isLocal && { inputMetadata: { destination: "local" } }), outcome: "benign" },
    metadataEvidence: [
      ...(isLocal ? ["destination: local, as its handler only reads files"] : []),
      "outcome: benign, as it only reads",
    ],
  };
}

export function proposalFor(tool: Tool, effects: Effects, lacking: Lacking): Proposal {
  const readOnly = guessReadOnly(tool, effects);
  const isReadOnly = (lacking.hint("readOnlyHint") ? readOnly : tool.hint("readOnlyHint"))?.value === true;
  const guesses = new Map<Hint, Guess | undefined>([["readOnlyHint", readOnly]]);
  if (!isReadOnly) guesses.set("destructiveHint", guessDestructive(tool, effects));
  guesses.set("openWorldHint", guessOpenWorld(effects));
  const absent = [...guesses].filter(([hint]) => lacking.hint(hint));
  const hints = absent.flatMap(([hint, guess]) =>
    guess ? [{ hint, ...guess, isLooser: guess.value === (hint === "readOnlyHint") }] : [],
  );
  const { metadata, metadataEvidence } = lacking.metadata
    ? guessMetadata(tool, effects, isReadOnly)
    : { metadata: undefined, metadataEvidence: [] };
  return {
    hints,
    unknown: absent.flatMap(([hint, guess]) => (guess ? [] : [hint])),
    metadata,
    metadataEvidence,
    isLooser: hints.some(({ isLooser }) => isLooser) || metadata?.outcome === "benign",
  };
}
