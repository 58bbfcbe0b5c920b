import { type AndOr, type Command, parse, type PipelineNode, type Statement } from "unbash";
import { isUnclear, type Item } from "./item";

const MALFORMED = "it does not parse as a shell line";
const RESERVED = "it holds a reserved word";
const ASSIGNMENT = "it holds an assignment";
const EXPANSION = "it holds a dollar sign or backquote outside single quotes";
const CONTINUATION = "it holds a line continuation";
const SUBSHELL = "it holds a subshell or other parentheses";

const HARMLESS_REDIRECTIONS = new Set(["2>&1", ">/dev/null", "2>/dev/null"]);

/** The words that POSIX reserves, and those that it lets a shell reserve. */
const RESERVED_WORDS = new Set(
  "! { } [[ ]] case coproc do done elif else esac fi for function if in namespace select then time until while".split(
    " ",
  ),
);

/** The shell still acts on these between double quotes. */
const UNCLEAR_OUTSIDE_SINGLE_QUOTES: Record<string, string> = {
  $: EXPANSION,
  "`": EXPANSION,
  "\\$": EXPANSION,
  "\\`": EXPANSION,
  "\\\n": CONTINUATION,
  "\\": CONTINUATION,
};

const UNCLEAR_OUTSIDE_QUOTES: Record<string, string> = {
  "(": SUBSHELL,
  ")": SUBSHELL,
  "{": "it holds an unquoted brace",
  "#": "it holds an unquoted number sign",
  "<": "it holds a redirection",
};

/** Finds the characters that make a line unclear wherever they stand. The parser would drop some, such as a comment. */
function unclearCharacter(line: string): string | undefined {
  if (line.includes("\0")) return "it holds a null character";
  let quote: string | undefined;
  for (let index = 0; index < line.length; index++) {
    let sign = line.charAt(index);
    if (sign === quote) quote = undefined;
    else if (!quote && (sign === "'" || sign === '"')) quote = sign;
    else if (quote !== "'") {
      if (sign === "\\") sign += line.charAt(++index);
      const unclear = UNCLEAR_OUTSIDE_SINGLE_QUOTES[sign] ?? (quote ? undefined : UNCLEAR_OUTSIDE_QUOTES[sign]);
      if (unclear) return unclear;
    }
  }
  return quote && MALFORMED;
}

function parseStatements(line: string): readonly Statement[] | undefined {
  try {
    const { commands, errors } = parse(line);
    return errors?.length ? undefined : commands;
  } catch {
    // Thousands of nested function definitions overflow the parser's stack.
    return undefined;
  }
}

function simpleCommandItems(command: Command, line: string): Item[] {
  const isOwnWord = (start: number): boolean => start === command.pos || /[ \t]/.test(line.charAt(start - 1));
  if (!command.redirects.every(({ pos, end }) => HARMLESS_REDIRECTIONS.has(line.slice(pos, end)) && isOwnWord(pos)))
    return [{ unclear: "it holds a redirection" }];
  if ([...command.prefix, ...command.suffix].some(({ type }) => type === "Assignment"))
    return [{ unclear: ASSIGNMENT }];
  if (!command.name) return [];
  if (RESERVED_WORDS.has(command.name.text)) return [{ unclear: RESERVED }];
  // Bash reads `a[` as the start of an assignment to an array, up to the next `]`, where other shells see words.
  if (/^[a-z_]\w*\[/i.test(command.name.text)) return [{ unclear: ASSIGNMENT }];
  const words = [command.name, ...command.args.filter((argument) => argument.type === "Word")];
  return [{ name: words.map(({ value }) => value).join(" ") }];
}

function nodeItems(node: PipelineNode | AndOr, line: string): Item[] {
  if (node.type === "Command") return simpleCommandItems(node, line);
  if (node.type !== "AndOr" && (node.type !== "Pipeline" || node.prefixes.length > 0)) return [{ unclear: RESERVED }];
  if (node.operators.some((operator) => operator === "|&")) return [{ unclear: "it holds a redirection" }];
  return node.commands.flatMap((inner) => nodeItems(inner, line));
}

/** A command's items have no `text`, so a prompt cannot vouch for one: `rm -r ~` occurs in `rm -r ~/.cache`. */
export function commandItems(line: string): Item[] {
  const character = unclearCharacter(line);
  if (character) return [{ unclear: character }];
  const statements = parseStatements(line);
  if (!statements) return [{ unclear: MALFORMED }];
  const items = statements.flatMap(({ command, background }) =>
    background ? [{ unclear: "it runs a command in the background" }] : nodeItems(command, line),
  );
  const unclear = items.find(isUnclear);
  return unclear ? [unclear] : items;
}
