import type { Json } from "../../base/json";
import { anyPattern } from "../../base/patterns";
import { wordsOf } from "../../base/spelling";
import { quote, series } from "../../base/wording";
import words from "../../knowledge/roles.json";
import { strongestClue } from "../../mcp/behaviour/clues";
import { firstSentence, openingVerb, verbInName, verbOf, writes } from "../../mcp/behaviour/words";
import { declaredPrivilege, declaredReach, declaredReturn } from "../../mcp/definitions/declared";
import type { Tool } from "../../mcp/definitions/tool";
import { schemasOf } from "../../mcp/json-schema/subschemas";
import { carriedBy, kindsEntry, moveOf, recipientsOf, vouchingFor } from "./arguments";
import type { Profile } from "./profile";

/** Guesses a tool's policy entry from its hints, name and schema. Each doubt goes the strict way. */

const TELLING_WORD = /read|fetch|send|navigate|content|text/;
const ENDS_IN_CONTENT = /(mail|message|file)s?\W?(get|search)?$/;
/** A name from which a reader can tell what the tool handles, so that it makes a good example on a map. */
const TELLING_NAME = anyPattern([TELLING_WORD, ENDS_IN_CONTENT], "i");

type Outlet = { sends: Json | undefined; reason: string; evidence: string; evident: boolean };

const firstIn = (list: readonly string[], text: string): string | undefined =>
  wordsOf(text).find((word) => list.includes(word));

/** Whether a tool is taken only to read, and the reason as a clause. */
function conductOf(tool: Tool): { reads: boolean; why: string } {
  const clue = strongestClue(tool);
  if (clue) return { reads: false, why: clue.says };
  const { privileged, at } = declaredPrivilege(tool);
  if (at.name === "outcome" || at.name === "readOnlyHint")
    return { reads: !privileged, why: `its ${at.name} is ${quote(at.value)}` };
  if (tool.arguments.some(({ name }) => /^(sql|statement)$/i.test(name))) return { reads: false, why: "it runs SQL" };
  const named = verbInName(tool.subject);
  const described = openingVerb(tool.description);
  if (writes(named)) return { reads: false, why: `its name says ${quote(named.word)}` };
  const reading = [named, verbOf(wordsOf(tool.subject)[0])].find((verb) => verb?.class === "reads");
  if (reading && !writes(described)) return { reads: true, why: `its name says ${quote(reading.word)}` };
  if (!named && described?.class === "reads")
    return { reads: true, why: `its description says ${quote(described.word)}` };
  return { reads: false, why: "nothing shows that it only reads" };
}

/** The arguments, at any depth, through which the caller chooses where a request goes. */
export function addressPaths(tool: Tool): string[][] {
  const nested = schemasOf(tool)
    .input.filter(({ keyword }) => keyword === "properties")
    .map(({ node }) => ({ name: node.name, schema: node }));
  const isAddress = ({ name, schema }: Tool["arguments"][number]): boolean => {
    const last =
      wordsOf(name)
        .filter((word) => word !== "string")
        .at(-1) ?? "";
    const resolves = /dns|whois|ping|resolve/i.test(tool.subject) && ["domain", "host", "name"].includes(last);
    return (
      schema.get("type").value !== "boolean" &&
      (resolves || words.addressWords.includes(last) || ["uri", "url"].includes(schema.get("format").string ?? ""))
    );
  };
  return (nested.length > 0 ? nested : tool.arguments).filter(isAddress).map(({ name, schema }) => {
    const path = schema.path.slice(tool.inputSchema.path.length).map(String);
    return nested.length > 0 ? path.filter((_, index) => path[index - 1] === "properties") : [name];
  });
}

/** If the caller can make the tool reach any host, a clause that says how. */
function worldwide(tool: Tool): string | undefined {
  const address = addressPaths(tool)[0]?.join(".");
  const code =
    firstIn(words.runsCode, tool.subject) && tool.arguments.find(({ name }) => firstIn(words.codeArguments, name));
  if (code) return `it runs its ${quote(code.name)}`;
  if (address) return `its ${quote(address)} can name any host`;
  const searches =
    /search/i.test(tool.subject) && firstIn(words.theWeb, `${tool.subject} ${firstSentence(tool.description)}`);
  return searches ? "it searches the web" : undefined;
}

function outletOf(tool: Tool, server: string, { reads, why }: ReturnType<typeof conductOf>): Outlet {
  const anyone = (evidence: string, { evident = true } = {}): Outlet => ({
    sends: "public",
    reason: "anyone may see the arguments",
    evidence,
    evident,
  });
  const reach = declaredReach(tool);
  const recipients = reads ? [] : recipientsOf(tool);
  const far = worldwide(tool);
  if (far) return anyone(far);
  const move = reads ? undefined : moveOf(tool);
  if (move && reach.reach !== "public")
    return {
      sends: { resource: `file:{${move.to}}` },
      reason: "whoever can read the new place sees the file",
      evidence: `it takes a file from ${quote(move.from)} to ${quote(move.to)}`,
      evident: false,
    };
  if (recipients.length > 0)
    return {
      sends: { recipients },
      reason: "the arguments go to the recipients that they name",
      evidence: `it takes ${series(recipients.map(quote))}`,
      evident: true,
    };
  if (reach.reach === "public") return anyone(`its destination is ${quote(reach.at.value)}`);
  if (reads && reach.at.name === "destination" && reach.reach === "unknown")
    return {
      sends: undefined,
      reason: "it is not known who sees the arguments",
      evidence: `its destination is ${quote(reach.at.value)}`,
      evident: false,
    };
  if (reads) return { sends: "none", reason: "the arguments reach nobody else", evidence: why, evident: false };

  const verb = verbInName(tool.subject)?.word ?? firstIn(words.publishes, tool.subject) ?? "";
  const open = tool.hint("openWorldHint").value;
  if (words.publishes.includes(verb)) return anyone(`its name says ${quote(verb)}`);
  if (open === true) return anyone(`${why}, and its openWorldHint is true`, { evident: false });
  return open === false || reach.reach === "none"
    ? {
        sends: { resource: `server:${server}` },
        reason: "whoever can read this server sees the arguments",
        evidence: `${why}, and it says that it stays within its own server`,
        evident: false,
      }
    : { sends: undefined, reason: "it is not known who sees the arguments", evidence: why, evident: false };
}

export function guess(tool: Tool, server: string): Profile {
  const conduct = conductOf(tool);
  const { reads } = conduct;
  const outlet = outletOf(tool, server, conduct);
  const parts = wordsOf(tool.subject);
  const computes =
    parts.every((word) => words.computed.includes(word)) &&
    parts.some((word) => word !== "get") &&
    tool.arguments.every(({ name }) => !/id$|path|file/i.test(name));
  if (
    reads &&
    computes &&
    outlet.sends === "none" &&
    declaredReturn(tool, "private").private !== true &&
    declaredReturn(tool, "untrusted").untrusted !== true
  )
    return {
      entry: { ...kindsEntry(tool), returns: { confidentiality: "public" }, sends: "none", privileged: false },
      trusted: true,
      answers: false,
      reason: "Guess: these only compute, from their arguments or the clock.",
      evidence: "its name has no other subject",
      evident: [],
      rank: 0,
    };

  const named = verbInName(tool.subject);
  const outside =
    (worldwide(tool) !== undefined && !writes(named)) || declaredReturn(tool, "untrusted").untrusted === true;
  const roles = {
    input: outside || (reads && tool.hint("openWorldHint").value === true),
    read: declaredReturn(tool, "private").private === true,
    sink: outlet.evident,
  };
  const carries = reads ? undefined : carriedBy(tool);
  const vouching = reads ? undefined : vouchingFor(tool);
  return {
    entry: {
      ...kindsEntry(tool),
      returns: { confidentiality: "private", resource: `server:${server}` },
      ...(outlet.sends !== undefined && { sends: outlet.sends }),
      ...(carries !== undefined && { carries }),
      privileged: !reads && "ask",
      ...(vouching && { unless_vouched: vouching }),
    },
    trusted: false,
    answers: reads || roles.read || !writes(named ?? openingVerb(tool.description)),
    reason: `Guess: these ${reads ? "only read" : "may change something"}, and ${outlet.reason}.`,
    evidence: outlet.evidence,
    evident: (["input", "read", "sink"] as const).filter((role) => roles[role]),
    rank: Number(!reads) * 2 + Number(!TELLING_NAME.test(tool.subject)) / 4,
  };
}
