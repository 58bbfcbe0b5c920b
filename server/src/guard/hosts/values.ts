import type { Json } from "../../engine/base/json";
import type { MappedTool } from "./host";

/** The ways in which hosts write a tool's value, other than as a plain path, URL or POSIX command. */

const PATCHED_FILE = /^\s*\*\*\* (?:(?:Add|Update|Delete) File|Move to):(.*)$/gm;
/** A URL ends where another starts. A host name with a path or a query counts too, since the model may follow it. */
const URL_IN_PROSE = /\b[a-z]+:\/\/(?:(?!\b[a-z]+:\/\/)\S)*|(?<!\S)[\w-]+(?:\.[\w-]+)+[/?]\S+/gi;

/** Wraps a value that the guard cannot read in an object, which a policy takes for one unclear item. */
export const unclear = (value: Json): Json => ({ unclear: value });

/** Leaves anything but text as it is, for the policy to find unclear. */
export function ofText(read: (text: string, folder: string) => Json[]): (value: Json, folder: string) => Json[] {
  return (value, folder) => (typeof value === "string" ? read(value, folder) : [value]);
}

export const filesInPatch = ofText((text) => Array.from(text.matchAll(PATCHED_FILE), ([, path = ""]) => path.trim()));

export const urlsInProse = ofText((text) =>
  Array.from(text.matchAll(URL_IN_PROSE), ([url]) => url.replace(/[.,;:!?)\]>"'`]+$/, "")),
);

/** A text that a host may take whole, or as a list that is split at spaces and at commas outside braces. */
export const wholeAndSplit = ofText((text) => [
  text,
  ...text.split(/\s+/).flatMap((word) => (word.includes("{") ? [word] : word.split(","))),
]);

export const powerShellLine = (value: Json): Json[] => [unclear(value)];

/** On Windows, most hosts run their shell tool in PowerShell. */
export const PLATFORM_SHELL: Partial<MappedTool> = process.platform === "win32" ? { readAs: powerShellLine } : {};
