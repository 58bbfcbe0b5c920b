import {
  type DocumentSymbol,
  type Hover,
  type HoverParams,
  type Location,
  LSPErrorCodes,
  MarkupKind,
  type Range,
  type ReferenceParams,
  type RenameParams,
  ResponseError,
  SymbolKind,
  type TextDocumentPositionParams,
  type WorkspaceEdit,
} from "vscode-languageserver/node";
import { hover } from "../engine/assist/hover";
import type { Occurrence } from "../engine/assist/occurrence";
import { occurrenceAt, occurrencesIn, related, spanOfOccurrence } from "../engine/assist/occurrences";
import { type Landmark, outline } from "../engine/assist/outline";
import { isRenamable, nameIn, rename } from "../engine/assist/rename";
import { Surroundings } from "../engine/assist/surroundings";
import { uniqueBy } from "../engine/collections";
import { childAt, spanOf } from "../engine/document/locate";
import type { Checked } from "../engine/lint/check";
import { survey } from "../engine/survey/survey";
import { messageOf } from "../engine/wording";
import type { Context } from "./context";
import { toOffset, toRange } from "./convert";

const SYMBOL_KINDS = {
  group: SymbolKind.Namespace,
  server: SymbolKind.Module,
  tool: SymbolKind.Function,
  entry: SymbolKind.Property,
  step: SymbolKind.Event,
  record: SymbolKind.Object,
  result: SymbolKind.Object,
};

function under(checked: Checked, { position }: TextDocumentPositionParams, context: Context): Occurrence | undefined {
  return occurrenceAt(context.around(checked), toOffset(checked.document, position));
}

/** In every file of ours, and in the manifests that policies name, which may be ignored or lie outside the workspace. */
async function everyOccurrence(context: Context): Promise<Occurrence[]> {
  const surveys = (await context.project.all())
    .filter(({ kind }) => kind !== "source")
    .map((checked) => checked.survey);
  const tools = context.policies().flatMap(({ targets }) => targets.flatMap(({ definitions }) => definitions));
  const manifests = uniqueBy(tools, ({ node }) => node.document.path).map(({ node }) => survey(node.document, "tools"));
  return uniqueBy([...surveys, ...manifests], ({ document }) => document.path).flatMap((found) =>
    occurrencesIn(new Surroundings(found, context.project.workspace.files())),
  );
}

export function hoverAt(checked: Checked, { position }: HoverParams, context: Context): Hover | null {
  const found = hover(context.around(checked), toOffset(checked.document, position), context.policies);
  return found
    ? { contents: { kind: MarkupKind.Markdown, value: found.markdown }, range: toRange(checked.document, found.span) }
    : null;
}

export function definitions(checked: Checked, params: TextDocumentPositionParams, context: Context): Location[] {
  return (
    under(checked, params, context)?.definitions.map((node) =>
      context.editor.locationOf(node, node.string === undefined ? "key" : "value"),
    ) ?? []
  );
}

/** The policy entries that apply to a tool ref. */
export function implementations(checked: Checked, params: TextDocumentPositionParams, context: Context): Location[] {
  const { policy, node } = under(checked, params, context) ?? {};
  return policy?.entriesFor(node?.string ?? "").map((entry) => context.editor.locationOf(entry.get("match"))) ?? [];
}

export async function references(checked: Checked, params: ReferenceParams, context: Context): Promise<Location[]> {
  const start = under(checked, params, context);
  const found = start ? related(start, await everyOccurrence(context)) : [];
  return found
    .filter(({ isDefinition }) => params.context.includeDeclaration || !isDefinition)
    .map((occurrence) => ({
      uri: context.editor.uriOf(occurrence.node.document.path),
      range: toRange(occurrence.node.document, spanOfOccurrence(occurrence)),
    }));
}

export function prepareRename(
  checked: Checked,
  params: TextDocumentPositionParams,
  context: Context,
): { range: Range; placeholder: string } | null {
  const start = under(checked, params, context);
  return start && isRenamable(start)
    ? { range: toRange(checked.document, spanOfOccurrence(start)), placeholder: nameIn(start) }
    : null;
}

export async function renameAt(
  checked: Checked,
  params: RenameParams,
  context: Context,
): Promise<WorkspaceEdit | null> {
  const start = under(checked, params, context);
  if (!start || !isRenamable(start)) return null;
  const all = await everyOccurrence(context);
  try {
    const changes = [...rename(start, params.newName, all)];
    return context.editor.workspaceEdit(
      changes.map(([document, edits]) => [
        document.path,
        edits.map((edit) => ({ range: toRange(document, edit), newText: edit.text })),
      ]),
    );
  } catch (error) {
    throw new ResponseError(LSPErrorCodes.RequestFailed, messageOf(error));
  }
}

function toSymbol({ name, detail, kind, node, children }: Landmark): DocumentSymbol {
  const { keySpan, syntax } = childAt(node);
  const range = toRange(node.document, {
    start: (keySpan ?? syntax).start,
    end: Math.max(syntax.end, keySpan?.end ?? 0),
  });
  return {
    name,
    detail,
    kind: SYMBOL_KINDS[kind],
    range,
    selectionRange: toRange(node.document, spanOf(node, "key")),
    children: children?.map(toSymbol),
  };
}

export function symbols(checked: Checked): DocumentSymbol[] {
  return outline(checked.survey).map(toSymbol);
}
