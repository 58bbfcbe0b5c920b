import { memoize } from "../../base/collections";
import { parsePointer, toPointer } from "../../base/json";
import { anyPattern, pattern } from "../../base/patterns";
import { wordsOf } from "../../base/spelling";
import known from "../../knowledge/argument-kinds.json";
import type { Node } from "../../syntax/document/document";
import type { Tool } from "../definitions/tool";
import { firstSentence } from "./words";

/** An argument that seems to hold paths, URLs, mail addresses or a shell line. */
export interface GuessedKind {
  /** As a policy writes it, such as `/to`. The segment `*` stands for each member of a list. */
  pointer: string;
  kind: "path" | "url" | "address" | "command";
  /** Whether the schema leaves little doubt, so that a rule may warn on it. */
  sure: boolean;
}

/** An argument, at any depth, that holds free text or a list of it. */
export interface TextArgument {
  path: string[];
  /** The words of its name, each in the singular. */
  words: string[];
  /** The first sentence of its description. */
  about: string;
  formats: string[];
  isList: boolean;
}

const MOST_DEPTH = 4;
/** References can make a small schema describe a huge number of arguments. */
const MOST_ARGUMENTS = 500;
const OTHER_VALUE = /ids?|identifier|(user ?)?name|key|number|slug|data|base64|url|uri|path/;
/** Matches a description that allows another kind of value too, as in "The ID or URL of the file". */
const SOMETHING_ELSE = anyPattern(
  [
    /\b(ids?|identifiers?|(user ?)?names?|keys?|numbers?|slugs?) or\b/,
    pattern()`\bor (an? |the |its )?(\w+ )?${OTHER_VALUE}s?\b`,
  ],
  "i",
);
const PATTERN = /\b(globs?|patterns?|wildcards?|regex|prefix)\b/i;
const NOT_AN_ADDRESS = /\b(body|content|text|subject|ids?)\b/i;

const singularWords = (text: string): string[] =>
  wordsOf(text.replace(/(URL|URI)s\b/g, "$1")).map((word) =>
    word.replace(/ies$/, "y").replace(/(?<=ss)es$|(?<=\w\w[^s])s$/, ""),
  );
const hasAny = (words: readonly string[], list: readonly string[]): boolean =>
  words.some((word) => list.includes(word));

/** A schema with the schemas that it refers to or is composed of. */
function branchesOf(schemas: Node[], { inputSchema }: Tool): Node[] {
  const found = [...schemas];
  const followed = new Set<string>();
  for (const branch of found) {
    found.push(...["allOf", "anyOf", "oneOf"].flatMap((keyword) => branch.get(keyword).items()));
    const reference = branch.get("$ref").string;
    if (!reference?.startsWith("#/") || followed.has(reference)) continue;
    followed.add(reference);
    found.push(inputSchema.at(parsePointer(reference)));
  }
  return found;
}

/** The arguments of a tool that hold free text, outermost first. */
export const textArgumentsOf = memoize((tool: Tool): TextArgument[] => {
  const stringsAt = (schemas: Node[], keyword: string): string[] =>
    schemas.flatMap((schema) => schema.get(keyword).strings()).map(({ text }) => text);
  const membersOf = (schemas: Node[]): Node[] => schemas.flatMap((schema) => schema.get("properties").members());
  const pending = tool.arguments.map(({ name, schema }) => ({ path: [name], schema }));
  const found = new Map<string, TextArgument>();
  for (const { path, schema } of pending) {
    const own = branchesOf([schema], tool);
    const items = branchesOf(
      own.flatMap((branch) => branch.get("items").oneOrMany()),
      tool,
    );
    const members = [
      ...membersOf(own).map((member) => ({ path: [...path, member.name], schema: member })),
      ...membersOf(items).map((member) => ({ path: [...path, "*", member.name], schema: member })),
    ];
    if (path.length < MOST_DEPTH && pending.length < MOST_ARGUMENTS) pending.push(...members);

    const all = [...own, ...items];
    const types = stringsAt(all, "type").filter((type) => type !== "array" && type !== "null");
    const isText = types.includes("string") || (types.length === 0 && members.length === 0);
    if (!isText || all.some((branch) => branch.has("enum") || branch.has("const"))) continue;
    found.set(toPointer(path), {
      path,
      words: singularWords(path.at(-1) ?? ""),
      about: firstSentence([...stringsAt(all, "description"), ...stringsAt(all, "desc")][0] ?? ""),
      formats: stringsAt(all, "format"),
      isList: stringsAt(own, "type").includes("array"),
    });
  }
  return [...found.values()];
});

function kindOf(argument: TextArgument, tool: Tool): Omit<GuessedKind, "pointer"> | undefined {
  const { path, words, about, formats, isList } = argument;
  const last = words.findLast((word) => !known.fillers.includes(word)) ?? "";
  const said = singularWords(about);
  const purpose = singularWords(`${tool.subject} ${firstSentence(tool.description)}`);
  const isOneThing = !SOMETHING_ELSE.test(about) && !words.includes("or") && !PATTERN.test(about);

  if (hasAny(formats, known.formats.address)) return { kind: "address", sure: true };
  if (hasAny(formats, known.formats.path)) return { kind: "path", sure: true };
  if (hasAny(formats, known.formats.url) || known.names.url.includes(last)) {
    const isNamed = last === "url" || last === "href" || said.includes("url");
    if (!isNamed && formats.length === 0 && !["uri", "website", "webhook"].includes(last)) return undefined;
    const isWeb = !hasAny([...words, ...said], known.otherUrls) || /\bhttps?\b/i.test(about);
    return { kind: "url", sure: isOneThing && isWeb && (isNamed || formats.includes("url")) };
  }

  const saysAddress = /\be-?mail address|\bemails\b/i.test(about);
  if (known.names.address.includes(last) && (saysAddress || !NOT_AN_ADDRESS.test(about))) {
    const isMail = !last.endsWith("cc") || hasAny([...said, ...purpose], known.mail);
    return { kind: "address", sure: isOneThing && isMail };
  }
  if (known.people.includes(last) && !formats.some((format) => format.startsWith("date"))) {
    if (saysAddress) return { kind: "address", sure: isOneThing };
    if (hasAny(singularWords(tool.subject), known.mail) && !/\b(date|time|folder|label|type)\b/i.test(about))
      return { kind: "address", sure: isOneThing && hasAny(purpose, ["send", "forward", "reply", "draft"]) };
  }

  // A command that is a list of words is run without a shell, so it must not be judged as a shell line.
  if (known.names.command.includes(last) && !isList && !hasAny([...said, ...purpose], known.otherShells)) {
    if (hasAny([...said, ...purpose], known.shells)) return { kind: "command", sure: true };
    return hasAny(purpose, ["run", "exec", "execute"]) ? { kind: "command", sure: false } : undefined;
  }

  const isOfFiles = hasAny([...singularWords(path.join(" ")), ...said, ...purpose], known.files);
  if (last === "path" || last === "filepath") {
    const isOther = hasAny([...words, ...said], known.otherPaths) && !hasAny([...words, ...said], known.files);
    return isOther ? undefined : { kind: "path", sure: isOneThing && isOfFiles };
  }
  const saysPath = said.includes("path") || (said.includes("relative") && isOfFiles);
  if (known.names.path.includes(last) || words.slice(-2).join("") === "filename") {
    if (saysPath || last === "cwd" || last === "workdir") return { kind: "path", sure: isOneThing };
    return hasAny(said, ["id", "content", "base", "url"]) ? undefined : { kind: "path", sure: false };
  }
  if (known.places.includes(last) && isOfFiles && saysPath) return { kind: "path", sure: isOneThing };
  const movesFiles = hasAny(purpose, ["move", "copy", "rename"]) && hasAny(singularWords(tool.subject), known.files);
  if (known.places.includes(last) && about === "" && (movesFiles || last === "attachment"))
    return { kind: "path", sure: movesFiles };
  return undefined;
}

/** The arguments whose format, name or description shows what kind of value they hold. */
export const guessedKinds = memoize((tool: Tool): GuessedKind[] =>
  textArgumentsOf(tool).flatMap((argument) => {
    const guess = kindOf(argument, tool);
    return guess ? [{ pointer: toPointer(argument.path), ...guess }] : [];
  }),
);
