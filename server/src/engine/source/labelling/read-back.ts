import isEqual from "fast-deep-equal";
import { groupBy } from "../../base/collections";
import { isObject, type Json, type JsonObject } from "../../base/json";
import { ACTION_METADATA } from "../../knowledge/namespaces";
import type { Document } from "../../syntax/document/document";
import { applyTextEdits } from "../../syntax/document/text-edit";
import type { DeclaredTool, ServerFacts } from "../reading/server-code";
import { sourceFileOf } from "../reading/source-file";
import type { Written } from "./hint-edits";

/** Reads a server again with edits made, and keeps only those that give exactly the tools that were meant. */

export interface Attempt {
  document: Document;
  declared: DeclaredTool;
  written: Written;
}

const membersOf = (value: Json | undefined): JsonObject => (isObject(value) ? value : {});
const pathOf = (document: Document): string => sourceFileOf(document)?.path ?? "";

function allBut(attempts: Attempt[], excluded: Attempt[]): Attempt[] {
  const isExcluded = new Set(excluded);
  return attempts.filter((attempt) => !isExcluded.has(attempt));
}

function intended({ declared, written: { hints, metadata } }: Attempt): JsonObject {
  const tool = membersOf(declared.syntax.value);
  return {
    ...tool,
    ...(hints.length > 0 && { annotations: { ...membersOf(tool.annotations), ...Object.fromEntries(hints) } }),
    ...(metadata && { _meta: { ...membersOf(tool._meta), [ACTION_METADATA]: metadata } }),
  };
}

/** Returns the attempts that missed their own tool, and whether anything else went wrong. */
function readBack(server: ServerFacts, attempts: Attempt[]): { missed: Attempt[]; harmsOthers: boolean } {
  const texts = new Map<string, string>();
  for (const [document, own] of groupBy(attempts, (attempt) => attempt.document)) {
    const edits = own.map(({ written }) => written.edit);
    const text = applyTextEdits(document.text, edits);
    if (text === undefined) return { missed: [], harmsOthers: true };
    texts.set(pathOf(document), text);
  }
  const after = server.toolsWith(texts);
  if (!after) return { missed: [], harmsOthers: true };
  const nameOf = (tool: Json): Json | undefined => membersOf(tool).name;
  const unmatched = groupBy(
    after.map(({ syntax }) => syntax.value),
    nameOf,
  );
  const take = (tool: Json): boolean => {
    const namesakes: Json[] = unmatched.get(nameOf(tool)) ?? [];
    const index = namesakes.findIndex((other) => isEqual(other, tool));
    return index >= 0 && namesakes.splice(index, 1).length > 0;
  };
  const missed = attempts.filter((attempt) => !take(intended(attempt)));
  const before = server.tools().map(({ syntax }) => syntax.value);
  const changed = before.filter((tool) => !take(tool));
  return { missed, harmsOthers: changed.length !== attempts.length || after.length !== before.length };
}

/** Adds to `kept` the attempts that read back beside them. Halving finds a harmful one in a few readings. */
function keepSound(server: ServerFacts, kept: Attempt[], attempts: Attempt[]): Attempt[] {
  if (attempts.length === 0) return kept;
  const { missed, harmsOthers } = readBack(server, [...kept, ...attempts]);
  if (missed.length === 0 && !harmsOthers) return [...kept, ...attempts];
  const rest = allBut(attempts, missed);
  if (rest.length < attempts.length) return keepSound(server, kept, rest);
  if (attempts.length === 1) return kept;
  const half = Math.ceil(attempts.length / 2);
  return keepSound(server, keepSound(server, kept, attempts.slice(0, half)), attempts.slice(half));
}

/** A wrapper may pass hints on and drop `_meta`, so an attempt that fails is made again with `fallbackFor` it. */
export function soundAttempts(attempts: Attempt[], fallbackFor: (failed: Attempt) => Attempt[]): Attempt[] {
  return [...groupBy(attempts, ({ declared }) => declared.server)].flatMap(([server, own]) => {
    const kept = keepSound(server, [], own);
    return keepSound(server, kept, allBut(own, kept).flatMap(fallbackFor));
  });
}
