import { matchesGlob } from "../../base/glob";
import type { JsonObject } from "../../base/json";
import type { Sign } from "../../base/signs";
import { wordsOf } from "../../base/spelling";
import knowledge from "../../knowledge/forges.json";
import kinds from "../../knowledge/restricted-kinds.json";
import type { Tool } from "./tool";

/** A kind of data, and the tools that return it. */
export interface KindOfData {
  name: string;
  forge?: string;
  needs_forge?: boolean;
  /** Built-in kinds only. True if the tool names identify this kind on every forge, not just on `forge`. */
  any_forge?: boolean;
  tools?: string[];
  signs?: Sign[];
}

/** Something private in a public container, such as a draft release. config.schema.json describes the members. */
export interface RestrictedKind extends KindOfData {
  readers?: string;
  /** Built-in kinds only. The members whose presence marks an item as restricted, for cases where `has` cannot list their values. */
  marked_by?: string[];
  has?: JsonObject;
  enough?: JsonObject[];
  projection?: string;
  public_when?: JsonObject;
  resource_suffix?: string;
  record_kinds?: string[];
}

export const BUILT_IN_KINDS = kinds as unknown as RestrictedKind[];

/** What is known of a tool that may return a restricted kind. */
export interface ToolFacts {
  name: string;
  serverName?: string;
  definitions: readonly Tool[];
  /** The names of the server's other tools. */
  siblings?: () => Iterable<string>;
  /** True if its handler is seen to look a repository up, whatever its arguments are called. */
  readsRepository?: boolean;
}

function mentions(text: string, word: string): boolean {
  if (word.includes(" ")) return wordsOf(text).join(" ").includes(word);
  return word.length > 4 ? text.toLowerCase().includes(word) : wordsOf(text).includes(word);
}

function forgeOf({ serverName = "", definitions, siblings }: ToolFacts): string | undefined {
  const named = (text: string): string | undefined =>
    knowledge.forges.find(({ words }) => words.some((word) => mentions(text, word)))?.name;
  const bySiblings = (): string | undefined => {
    const names = [...(siblings?.() ?? [])];
    return knowledge.forges.find(({ tools }) =>
      tools.some((glob) => names.some((sibling) => matchesGlob(glob, sibling))),
    )?.name;
  };
  return named(serverName) ?? named(definitions[0]?.description ?? "") ?? bySiblings();
}

/**
 * Whether the arguments show that the tool is not about a code forge. An error tracker also has a `list_releases`, but it
 * takes no repository.
 */
function takesForeignArguments({ definitions, readsRepository }: ToolFacts): boolean {
  if (readsRepository) return false;
  const words = definitions.flatMap(({ parameters }) => Object.keys(parameters).flatMap(wordsOf));
  return words.length > 0 && !words.some((word) => knowledge.repositoryArguments.includes(word));
}

function isOfForge({ forge, needs_forge, any_forge }: KindOfData, facts: ToolFacts): boolean {
  if (forge === undefined || mentions(facts.serverName ?? "", forge.toLowerCase())) return true;
  const evident = forgeOf(facts);
  if (evident !== undefined) return evident === forge || any_forge === true;
  return !needs_forge && !(forge === "github" && takesForeignArguments(facts));
}

/** The kinds of a table that a tool can return. */
export function kindsReturnedBy<Kind extends KindOfData>(facts: ToolFacts, table: readonly Kind[]): Kind[] {
  const usual = wordsOf(facts.name).join("_");
  return table.filter((kind) => {
    // Aggregators prefix tool names with their server's.
    const spellings = [
      facts.name,
      usual,
      ...(kind.forge && usual.startsWith(`${kind.forge}_`) ? [usual.slice(kind.forge.length + 1)] : []),
    ];
    const listed = kind.tools?.some((glob) => spellings.some((spelling) => matchesGlob(glob, spelling)));
    return listed && (spellings.length > 2 || isOfForge(kind, facts));
  });
}

/** Whether only some items of the kind are restricted, depending on their members or on the call's arguments. */
export function isConditional({ has, marked_by, public_when }: RestrictedKind): boolean {
  return Boolean(has ?? marked_by ?? public_when);
}

export function kindOfRecord(resourceKind: string, table: readonly RestrictedKind[]): RestrictedKind | undefined {
  if (wordsOf(resourceKind).some((word) => word === "non" || word === "not")) return undefined;
  const spellings = [resourceKind, wordsOf(resourceKind).join("_")];
  return table.find(({ record_kinds = [] }) =>
    record_kinds.some((glob) => spellings.some((spelling) => matchesGlob(glob, spelling))),
  );
}

/** Whether a resource already names a narrower audience than a repository's, as `repo:{owner}/{repo}#push` does. */
export function isNarrowerThanContainer(template: string): boolean {
  const scheme = /^[^:{]*(?=:)/.exec(template)?.[0] ?? "";
  const tail = /\}([^{}]*)$/.exec(template)?.[1] ?? "";
  return template.includes("#") || wordsOf(`${scheme} ${tail}`).some((word) => knowledge.audienceWords.includes(word));
}

export function describeKind({ name, readers }: RestrictedKind): string {
  return readers ? `${name}, which only ${readers} can read` : `${name}, which are restricted`;
}
