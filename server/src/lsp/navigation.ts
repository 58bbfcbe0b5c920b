import {
  type Hover,
  type HoverParams,
  type Location,
  MarkupKind,
  type ReferenceParams,
  type TextDocumentPositionParams,
} from "vscode-languageserver/node";
import { uniqueBy } from "../engine/base/collections";
import { withoutMarkup } from "../engine/base/markdown";
import { contentsOf } from "../engine/formats/files/contents";
import { hover } from "../engine/ide/hover/hover";
import { occurrenceAt, occurrencesIn, related, spanOfOccurrence } from "../engine/ide/navigation/occurrences";
import type { Occurrence } from "../engine/ide/places/occurrence";
import { Surroundings } from "../engine/ide/places/surroundings";
import type { Checked } from "../engine/lint/checking/check";
import { toOffset, toRange } from "./convert";
import type { Services } from "./services";

export function under(
  checked: Checked,
  { position }: TextDocumentPositionParams,
  context: Services,
): Occurrence | undefined {
  return occurrenceAt(context.around(checked), toOffset(checked.document, position));
}

/** Searches every recognised file, and the manifests that policies name, even if ignored or outside the workspace. */
function everyOccurrence(context: Services): Occurrence[] {
  const allContents = context.filesFound(({ kind }) => kind !== "source").map(({ contents }) => contents);
  const tools = context.policies().flatMap(({ targets }) => targets.flatMap(({ definitions }) => definitions));
  const manifests = uniqueBy(tools, ({ node }) => node.document.path).map(({ node }) =>
    contentsOf(node.document, "tools"),
  );
  return uniqueBy([...allContents, ...manifests], ({ document }) => document.path).flatMap((found) =>
    occurrencesIn(new Surroundings(found, context.project.workspace.files())),
  );
}

export function hoverAt(checked: Checked, { position }: HoverParams, context: Services): Hover | null {
  const found = hover(context.around(checked), toOffset(checked.document, position), context.policies);
  if (!found) return null;
  const contents = context.editor.capabilities.textDocument?.hover?.contentFormat?.includes(MarkupKind.Markdown)
    ? { kind: MarkupKind.Markdown, value: found.markdown }
    : { kind: MarkupKind.PlainText, value: withoutMarkup(found.markdown) };
  return { contents, range: toRange(checked.document, found.span) };
}

export function definitions(checked: Checked, params: TextDocumentPositionParams, context: Services): Location[] {
  return (
    under(checked, params, context)?.definitions.map((node) =>
      context.editor.locationOf(node, node.string === undefined ? "key" : "value"),
    ) ?? []
  );
}

/** The policy entries that apply to a tool ref. */
export function implementations(checked: Checked, params: TextDocumentPositionParams, context: Services): Location[] {
  const { policy, node } = under(checked, params, context) ?? {};
  return policy?.entriesFor(node?.string ?? "").map((entry) => context.editor.locationOf(entry.at.get("match"))) ?? [];
}

function referencesSoFar(checked: Checked, params: ReferenceParams, context: Services): Location[] {
  const start = under(checked, params, context);
  const found = start ? related(start, everyOccurrence(context)) : [];
  return found
    .filter(({ isDefinition }) => params.context.includeDeclaration || !isDefinition)
    .map((occurrence) => ({
      uri: context.editor.uriOf(occurrence.node.document.path),
      range: toRange(occurrence.node.document, spanOfOccurrence(occurrence)),
    }));
}

export async function references(params: ReferenceParams, context: Services): Promise<Location[] | null> {
  const { project } = context;
  // In source code, or with no name under the cursor, there is no need to wait for the scan.
  if (!(await project.withGrammars(() => context.aboutDataFile(under)(params)))) return [];
  await project.settled();
  return project.withGrammars(() => context.aboutDataFile(referencesSoFar)(params));
}
