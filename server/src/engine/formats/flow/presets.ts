import codingAgent from "../../../../../presets/coding-agent.policy.yaml?raw";
import { Document, type Node } from "../../syntax/document/document";
import type { Files } from "../files/files";
import type { Rules } from "./compile";

/** The policies that ship with Labelwright. Their text is built in, so editing the installed file changes no decision. */

export const CODING_AGENT = "coding-agent";
const TEXTS = new Map([[CODING_AGENT, codingAgent]]);

const parsed = new Map<string, Document>();

export function presetNamed(
  name: string | undefined,
  { presetFolder = "presets" }: Pick<Files, "presetFolder">,
): Node | undefined {
  const text = TEXTS.get(name ?? "");
  if (text === undefined) return undefined;
  const path = `${presetFolder}${presetFolder.includes("\\") ? "\\" : "/"}${name}.policy.yaml`;
  if (!parsed.has(path)) parsed.set(path, new Document(path, text));
  return parsed.get(path)?.roots[0];
}

/** A policy's own entries come first, and its own settings and readers replace the preset's. */
export function extended(own: Rules, preset: Rules, policy: Node): Rules {
  const setting = <Name extends "on_leak" | "on_unresolved" | "declassify">(name: Name): Rules[Name] =>
    own[name].at.exists ? own[name] : preset[name];
  return {
    ...own,
    readers: [...preset.readers, ...own.readers],
    entries: [...own.entries, ...preset.entries],
    trusted_sources: [...own.trusted_sources, ...preset.trusted_sources],
    untrusted_sources: [...own.untrusted_sources, ...preset.untrusted_sources],
    own_sources: [...(own.own_sources ?? []), ...(preset.own_sources ?? [])],
    block_tainted_into: [...own.block_tainted_into, ...preset.block_tainted_into],
    byActions: own.byActions ?? (preset.byActions && policy.get("extends")),
    programs: [...(own.programs ?? []), ...(preset.programs ?? [])],
    on_leak: setting("on_leak"),
    on_unresolved: setting("on_unresolved"),
    declassify: setting("declassify"),
  };
}
