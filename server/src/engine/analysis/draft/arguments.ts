import isEqual from "fast-deep-equal";
import { unique } from "../../base/collections";
import { type JsonObject, parsePointer, toPointer } from "../../base/json";
import { wordsOf } from "../../base/spelling";
import words from "../../knowledge/roles.json";
import { type GuessedKind, guessedKinds, textArgumentsOf } from "../../mcp/behaviour/argument-kinds";
import { strongestClue } from "../../mcp/behaviour/clues";
import { recipientPaths } from "../../mcp/behaviour/recipients";
import type { Tool } from "../../mcp/definitions/tool";
import { nameOfArgument } from "../../monitor/arguments";

/** What a draft says about a tool's arguments. Each is named as a person would write it: `to`, or `/message/to`. */

const says = (text: string, list: readonly string[]): boolean =>
  wordsOf(text).some((word) => list.includes(word) || list.includes(word.replace(/s$/, "")));

/** A template has no way to escape a brace. */
const fitsTemplate = (argument: string): boolean => !/[{}]/.test(argument);

function argumentsWhere(tool: Tool, holds: (guess: GuessedKind) => boolean): string[] {
  return guessedKinds(tool)
    .filter(holds)
    .map(({ pointer }) => nameOfArgument(pointer));
}

/** The arguments that surely name a file or a folder. */
export const pathsOf = (tool: Tool): string[] => argumentsWhere(tool, ({ kind, sure }) => sure && kind === "path");

/**
 * The `arguments` of an entry. Doubtful kinds are included, because a wrong kind only makes a value unclear, which is
 * the strict outcome.
 */
export function kindsEntry(tool: Tool): { arguments?: JsonObject } {
  const kinds = guessedKinds(tool).map(({ pointer, kind }) => [nameOfArgument(pointer), kind] as const);
  return kinds.length > 0 ? { arguments: Object.fromEntries(kinds) } : {};
}

/** The arguments that name who gets what a writer sends. An `email` does so only if the tool sends, shares or invites. */
export function recipientsOf(tool: Tool): string[] {
  const named = recipientPaths(tool.inputSchema.value).map(toPointer);
  const addresses = argumentsWhere(
    tool,
    ({ pointer, kind, sure }) =>
      sure &&
      kind === "address" &&
      says(tool.subject, words.publishes) &&
      !says(pointer, words.senders) &&
      !named.some((outer) => pointer.startsWith(`${outer}/`)),
  );
  return unique([...named.map(nameOfArgument), ...addresses]);
}

/** The two paths of a tool that moves or copies a file. */
export function moveOf(tool: Tool): { from: string; to: string } | undefined {
  const paths = pathsOf(tool).filter(fitsTemplate);
  if (paths.length !== 2 || !says(tool.subject, words.movesFiles)) return undefined;
  const from = paths.find((path) => says(path, words.origins)) ?? paths.find((path) => path === "path");
  const to = paths.find((path) => path !== from);
  return from !== undefined && to !== undefined ? { from, to } : undefined;
}

/** The paths that are named as attachments. */
export const attachedPathsOf = (tool: Tool): string[] =>
  argumentsWhere(tool, ({ pointer, kind }) => kind === "path" && says(pointer, words.attachments));

/** The paths of the files that a tool evidently attaches or uploads. A draft also takes in the doubtful ones. */
export function sentFilesOf(tool: Tool): string[] {
  if (says(tool.subject, words.downloads)) return [];
  const texts = textArgumentsOf(tool);
  const uploads = says(tool.subject, words.uploads);
  return argumentsWhere(tool, ({ pointer, kind, sure }) => {
    const isAttachment = says(pointer, words.attachments);
    if (kind !== "path" || !(isAttachment || (uploads && sure))) return false;
    const { path = [], about = "" } = texts.find((text) => toPointer(text.path) === pointer) ?? {};
    const said = `${path.at(-1)} ${about}`;
    if (says(said, words.localFiles)) return !says(said, words.downloads);
    // If the call also gives the file's content, a path only names the new file, and no local file is sent.
    const hasContent = texts.some(
      (other) => isEqual(other.path.slice(0, -1), path.slice(0, -1)) && says(other.words.join(" "), words.fileContent),
    );
    return !says(said, words.destinations) && (!hasContent || (isAttachment && (sure || path.length === 1)));
  }).filter(fitsTemplate);
}

/**
 * The `carries` for these arguments. With several, it never names a real file, so the call carries a source with
 * unknown readers, which is strict.
 */
export function carriesTemplate(files: string[], scheme = files.length === 1 ? "file" : "attachment"): string {
  return `${scheme}:${files.map((argument) => `{${argument}}`).join("+")}`;
}

/** The arguments that name files which a writer passes on without reading them into the context. */
function attachmentsOf(tool: Tool): string[] {
  const uploads = says(tool.subject, words.uploads);
  const paths = argumentsWhere(
    tool,
    ({ pointer, kind }) => kind === "path" && (uploads || says(pointer, words.attachments)),
  );
  const others = tool.arguments
    .filter(({ name, schema }) => /^attachments?$/i.test(name) && schema.get("type").value !== "boolean")
    .map(({ name }) => name)
    .filter((name) => !paths.some((path) => path === name || parsePointer(path)[0] === name));
  return [...paths, ...others];
}

/** The `carries` of a writer. */
export function carriedBy(tool: Tool): string | undefined {
  const move = moveOf(tool);
  if (move) return carriesTemplate([move.from]);
  const attachments = attachmentsOf(tool).filter(fitsTemplate);
  if (attachments.length === 0) return undefined;
  return carriesTemplate(attachments, kindsEntry(tool).arguments?.[attachments[0] ?? ""] ? undefined : "attachment");
}

/**
 * The `unless_vouched` of a writer: the user must have typed each place that the call reaches.
 * There is none if the tool may lose data, or if an attacker could still choose more than the wording, such as an amount.
 */
export function vouchingFor(tool: Tool): JsonObject | undefined {
  const onlyAdds = strongestClue(tool)?.harm === "adds" && tool.hint("destructiveHint").value !== true;
  if (!onlyAdds || moveOf(tool)) return undefined;
  const attachments = attachmentsOf(tool);
  // A short name, such as "bo" or "general", occurs in prompts by chance. An address, a URL or a path rarely does.
  const places = argumentsWhere(tool, ({ kind, sure }) => sure && kind !== "command");
  const vouched = unique([...places, ...attachments]);
  const isWording = (name: string): boolean => words.wording.includes(wordsOf(name).at(-1) ?? "");
  const leavesOnlyWording = tool.arguments.every(({ name }) => vouched.includes(name) || isWording(name));
  return leavesOnlyWording && places.some((place) => !attachments.includes(place))
    ? Object.fromEntries(vouched.map((argument) => [argument, { by: "user" }]))
    : undefined;
}
