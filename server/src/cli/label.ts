import { resolve } from "node:path";
import { caveatOf, type Coverage, mayHideTools } from "../engine/base/unread";
import { count, messageOf, series, visible, visibleCode } from "../engine/base/wording";
import { type Labelling, labellingsFor, lineOf, toolsWithComputedHints } from "../engine/source/labelling/label-tools";
import { sourceFileOf } from "../engine/source/reading/source-file";
import type { Document } from "../engine/syntax/document/document";
import { applyChanges } from "../engine/syntax/edit/apply";
import { codeWithToolsAt } from "../review/code";
import { writeEdit } from "../workspace/writer";
import { gather } from "./inputs";
import { conclude, NEEDS_SOUND_INPUT, unreadAsJson } from "./output/coverage";
import { colors, complain, Exit, print, shown, wrapped } from "./output/terminal";

export interface LabelOptions {
  format: keyof typeof LABEL_FORMATS;
  write?: boolean;
  /** The tools whose looser guesses the user has reviewed, or true for all. */
  accept?: string[] | true;
  metadata: boolean;
}

/** Returns the lines that a tool's edit changes, before and after. Those that only move sideways are left out. */
function hunksOf({
  document: { lines, text },
  edit,
}: Labelling): { line: number; removed: string[]; added: string[] }[] {
  if (!edit) return [];
  const start = lines.lineStartAt(edit.start);
  const end = lines.lineEndAt(edit.end);
  const added = (text.slice(start, edit.start) + edit.text + text.slice(edit.end, end)).split(/\r\n?|\n/);
  const removed = text
    .slice(start, end)
    .split(/\r\n?|\n/)
    .filter((old) => {
      const index = added.findLastIndex((line) => line.trim() === old.trim());
      if (index >= 0) added.splice(index, 1);
      return index < 0;
    });
  return [{ line: lines.positionAt(start).line + 1, removed, added }];
}

function describe(proposal: Labelling): string {
  const { document, name, hints, metadataEvidence, unknown, isLooser, byHand } = proposal;
  const evidence = hints.map(({ hint, value, evidence: why, effect }) => {
    const place = effect && sourceFileOf(document)?.placesOf(effect).at(-1);
    return wrapped(
      visible(`${hint}: ${value}, as ${why}${place ? ` (${shown(place.path)}:${place.start.line + 1})` : ""}.`),
      2,
    );
  });
  return [
    `${colors.bold(visible(`${shown(document.path)}:${lineOf(proposal)}: ${name}`))}${isLooser ? colors.yellow(" (looser)") : ""}`,
    ...evidence,
    ...metadataEvidence.map((line) => wrapped(visible(`${line}.`), 2)),
    ...(unknown.length > 0 ? [colors.dim(`  Unknown, so left to the default: ${unknown.join(", ")}.`)] : []),
    ...hunksOf(proposal).flatMap(({ removed, added }) => [
      ...removed.map((line) => colors.red(`  - ${visibleCode(line)}`)),
      ...added.map((line) => colors.green(`  + ${visibleCode(line)}`)),
    ]),
    ...(byHand.length > 0
      ? [colors.dim(`  No edit gives this tool alone its ${series(byHand, "or")}, so that is left to you.`)]
      : []),
  ].join("\n");
}

function asText(
  proposals: Labelling[],
  applied: ReadonlySet<Labelling> | undefined,
  { unread }: Coverage,
  { chosen, computed }: { chosen: ReadonlySet<Labelling>; computed: number },
): string {
  const caveat = caveatOf(unread, shown);
  const writable = proposals.filter(({ edit }) => edit);
  const waiting = writable.filter((proposal) => proposal.isLooser && !chosen.has(proposal));
  const byHand = proposals.filter((proposal) => proposal.byHand.length > 0).length;
  const unknown = proposals.filter((proposal) => proposal.unknown.length > 0).length;
  const summary = [
    applied
      ? `Labelled ${count(applied.size, "tool")}.`
      : proposals.length === 0
        ? "The code shows nothing to add to the labels that are there."
        : `Nothing was changed. --write labels ${count(writable.length - waiting.length, "tool")}.`,
    ...(caveat ? [visible(caveat)] : []),
    ...(byHand > 0 ? [`The edits for ${count(byHand, "tool")} are left to you.`] : []),
    ...(unknown > 0 ? [`The code does not show every hint of ${count(unknown, "tool")}. Only you can add those.`] : []),
    ...(computed > 0 ? [`Only running the code would tell the hints of ${count(computed, "tool")}.`] : []),
    ...(waiting.length > 0
      ? [
          `The guesses for ${count(waiting.length, "tool")} are looser than the defaults. Review them, then add --accept, alone or with the tools' names.`,
        ]
      : []),
  ];
  return [...proposals.filter((proposal) => !applied?.has(proposal)).map(describe), summary.join("\n")].join("\n\n");
}

function asJson(proposals: Labelling[], applied: ReadonlySet<Labelling> | undefined, coverage: Coverage): string {
  const tools = proposals.map((proposal) => ({
    tool: proposal.name,
    file: shown(proposal.document.path),
    line: lineOf(proposal),
    hints: proposal.hints.map(({ hint, value, evidence, isLooser }) => ({ hint, value, evidence, looser: isLooser })),
    unknown: proposal.unknown,
    actionMetadata: proposal.metadata,
    looser: proposal.isLooser,
    byHand: proposal.byHand,
    hunks: hunksOf(proposal),
    applied: applied?.has(proposal) ?? false,
  }));
  return JSON.stringify({ tools, unread: unreadAsJson(coverage) }, null, 2);
}

export const LABEL_FORMATS = { text: asText, json: asJson };

/** Returns false, and leaves the file alone, if it cannot be changed. */
function write(document: Document, proposals: Labelling[]): boolean {
  const after = applyChanges(document, [
    { rootIndex: 0, operations: [], edits: proposals.flatMap(({ edit }) => edit ?? []) },
  ]);
  try {
    if (!after) throw new Error(`${shown(document.path)} is unchanged, because the edits would break it`);
    writeEdit(document.path, { before: document.source, after: after.source });
    return true;
  } catch (error) {
    complain(messageOf(error));
    return false;
  }
}

export async function runLabel(
  paths: string[],
  { format, write: isWriting, accept, metadata }: LabelOptions,
): Promise<Exit> {
  const { workspace } = gather(paths);
  const code = await codeWithToolsAt(
    workspace,
    paths.map((path) => resolve(path)),
  );
  const { documents } = code;
  // A tool's unknown details are no obstacle to labelling it.
  const coverage = { unread: code.unread.filter(mayHideTools) };
  const proposals = labellingsFor(documents, { withMetadata: metadata });
  const unknown =
    accept === true ? undefined : accept?.find((name) => !proposals.some((proposal) => proposal.name === name));
  if (unknown !== undefined)
    throw new Error(`--accept names ${unknown}, and nothing is proposed for a tool of that name`);
  if (accept && !isWriting) throw new Error("--accept needs --write");

  const chosen = isWriting
    ? proposals.filter(({ name, edit, isLooser }) => edit && (!isLooser || accept === true || accept?.includes(name)))
    : [];
  const applied = documents.flatMap((document) => {
    const own = chosen.filter((proposal) => proposal.document === document);
    return own.length > 0 && write(document, own) ? own : [];
  });
  const computed = documents.flatMap(toolsWithComputedHints).length;
  print(
    LABEL_FORMATS[format](proposals, isWriting ? new Set(applied) : undefined, coverage, {
      chosen: new Set(chosen),
      computed,
    }),
  );
  return conclude(coverage, NEEDS_SOUND_INPUT, applied.length < chosen.length ? Exit.Unable : Exit.Passed);
}
