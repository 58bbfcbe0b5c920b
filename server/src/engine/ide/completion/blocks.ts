import { isObject, type Json, valueAt } from "../../base/json";
import type { FlowPolicy } from "../../formats/flow/policy";
import { ACTION_METADATA, FIDES_SCHEME } from "../../knowledge/namespaces";
import { declaredPrivilege, declaredReach } from "../../mcp/definitions/declared";
import type { Tool } from "../../mcp/definitions/tool";
import { digestOf, JCS } from "../../mcp/evidence/digest";
import { fidesRecordOf } from "../../mcp/evidence/remake";
import { BLANK } from "../../syntax/document/blank";
import type { Node } from "../../syntax/document/document";
import type { Block } from "../../syntax/validation/schema";
import { strictestMetadata } from "../authoring/labels";
import type { Slot } from "../places/slot";
import type { Surroundings } from "../places/surroundings";
import { namesFor } from "./names";
import { escapeSnippet, writeChoice, writeLiteral } from "./snippets";

/** Fits the blocks of schemas/ to their place, so that what they insert is right before anything is typed over it. */

const OPEN_STOP = /^\^?\$(?:(\d+)|\{(\d+):(.*)\})$/;
const CHOICE = /^\$\{(\d+)\|(.*)\|\}$/;

/** A placeholder offers at most this many choices. A longer list is easier to search with ordinary completion. */
const MOST_CHOICES = 200;

/** A placeholder's text, numbered if it would clash with what is there. */
export function unusedName(name: string, taken: readonly unknown[]): string {
  let candidate = name;
  for (let number = 2; taken.includes(candidate); number++) candidate = `${name}_${number}`;
  return candidate;
}

/** Puts first the label that agrees with the hints that the tool has already. */
function agreeingChoice(stop: number, choices: string[], node: Node, around: Surroundings): string {
  const label = node.ancestry.find(({ name }) => name === ACTION_METADATA);
  const tool = label && around.toolAt(label);
  const agreed = tool && valueAt(strictestMetadata(tool), node.path.slice(label.path.length));
  return writeChoice(
    stop,
    choices.toSorted((a, b) => Number(b === agreed) - Number(a === agreed)),
  );
}

/** The workspace's names for a place. An example such as `agent://name` keeps to those with its scheme. */
function namesAt(node: Node, example: string, slot: Slot, around: Surroundings): string[] {
  const scheme = /\w+:\/\//.exec(example)?.[0] ?? "";
  const place: Slot = { ...slot, role: "value", node, typed: "", untyped: "", quote: "" };
  return namesFor(place, around)
    .flatMap(({ value }) => (typeof value === "string" ? [value] : []))
    .filter((name) => name.startsWith(scheme) && !name.includes(BLANK));
}

/** Those of the refs whose tools only read, as far as their definitions and the policy tell. The surest come first. */
function readersAmong(refs: string[], policy: FlowPolicy | undefined): string[] {
  const definitionsOf = (ref: string): readonly Tool[] => policy?.target(ref).definitions ?? [];
  const maySend = (tool: Tool): boolean =>
    declaredPrivilege(tool).privileged ||
    declaredReach(tool).reach === "public" ||
    tool.hint("openWorldHint").value === true;
  const reads = (ref: string): boolean =>
    definitionsOf(ref).length > 0 &&
    !definitionsOf(ref).some(maySend) &&
    !policy?.entriesFor(ref).some(({ sends }) => sends && sends.to !== "none");
  const isClosed = (ref: string): boolean => definitionsOf(ref).every((tool) => declaredReach(tool).reach === "none");
  return refs.filter(reads).sort((a, b) => Number(isClosed(b)) - Number(isClosed(a)));
}

/** Whether the workspace has what a block needs. */
export function isUsable({ body, needs }: Block, node: Node, slot: Slot, around: Surroundings): boolean {
  return !needs || namesAt(node.get(needs), JSON.stringify(valueAt(body, [needs])), slot, around).length > 0;
}

/** A placeholder becomes a choice of the workspace's names. One with no names and no text of its own is left out. */
function fittedString(
  text: string,
  node: Node,
  slot: Slot,
  around: Surroundings,
  onlyReads: boolean,
): string | undefined {
  const choice = CHOICE.exec(text);
  if (choice) return agreeingChoice(Number(choice[1]), choice[2]?.split(",") ?? [], node, around);
  const [, bareStop, stop = bareStop, example = ""] = OPEN_STOP.exec(text) ?? [];
  if (stop === undefined) return text;

  const all = namesAt(node, example, slot, around);
  const names = onlyReads && node.name === "match" ? readersAmong(all, around.policyAt(node)) : all;
  if (names.length === 0 && node.name === "name") {
    const taken = node.parent?.parent?.items().map((item) => item.get("name").value) ?? [];
    return `\${${stop}:${unusedName(example, taken)}}`;
  }
  if (names.length === 0) return bareStop ? undefined : text;
  const quote = names.every((name) => writeLiteral(name, { ...slot, quote: "" }) === name) ? "" : '"';
  const written = quote ? names.map((name) => JSON.stringify(name).slice(1, -1)) : names;
  const placeholder =
    written.length > MOST_CHOICES
      ? `\${${stop}:${escapeSnippet(written[0] ?? "")}}`
      : writeChoice(Number(stop), written);
  return `^${quote}${placeholder}${quote}`;
}

/** `node` is the place that the body will have, which need not exist yet. */
export function fitted(body: Json, node: Node, slot: Slot, around: Surroundings, onlyReads = false): Json {
  const fit = (part: Json, place: Node): Json | undefined => {
    if (typeof part === "string") return fittedString(part, place, slot, around, onlyReads);
    if (Array.isArray(part)) return part.flatMap((item, index) => [fit(item, place.get(index)) ?? []].flat());
    if (!isObject(part)) return part;
    if (part.type === FIDES_SCHEME && place.parent)
      return { ...part, digest: digestOf(fidesRecordOf(place.parent), JCS) };
    const members = Object.entries(part).map(([key, member]) => [key, fit(member, place.get(key))] as const);
    return Object.fromEntries(members.flatMap(([key, member]) => (member === undefined ? [] : [[key, member]])));
  };
  return fit(body, node) ?? body;
}
