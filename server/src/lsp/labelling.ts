import type { AnnotatedTextEdit, ChangeAnnotation, Connection, WorkspaceEdit } from "vscode-languageserver/node";
import { unique } from "../engine/base/collections";
import { valueAt } from "../engine/base/json";
import { count, visible } from "../engine/base/wording";
import { isUnreadable } from "../engine/formats/files/files";
import { evidenceOf, type Labelling, labellingsFor, lineOf } from "../engine/source/labelling/label-tools";
import type { Document } from "../engine/syntax/document/document";
import {
  type ActionSteps,
  CHOOSE_LABELS_REQUEST,
  type ChooseLabelsParams,
  type LabellingScope,
} from "./action-protocol";
import { toPath, toRange } from "./convert";
import type { Services } from "./services";

/** The editor's actions that label many tools at once. */

export interface LabellingOffer extends Pick<ActionSteps, "edit" | "review"> {
  title: string;
  /** In place of the edit, for a client that asks for it once the action is chosen. */
  deferred?: DeferredLabelling;
}

export interface DeferredLabelling {
  uri: string;
  scope: LabellingScope;
  withLooser: boolean;
}

/** Each proposal is one edit, so that a tick applies all of it or none. */
function editOf(proposals: Labelling[], { editor }: Services, { isReviewed }: { isReviewed: boolean }): WorkspaceEdit {
  const changes = new Map<string, AnnotatedTextEdit[]>();
  const changeAnnotations: Record<string, ChangeAnnotation> = {};
  for (const [index, proposal] of proposals.entries()) {
    const { document, name, edit, isLooser } = proposal;
    if (!edit) continue;
    const annotationId = String(index);
    changeAnnotations[annotationId] = {
      label: isLooser ? `${name} (looser)` : name,
      description: evidenceOf(proposal),
      needsConfirmation: isLooser,
    };
    const change = { range: toRange(document, edit), newText: edit.text, ...(isReviewed && { annotationId }) };
    changes.set(document.path, [...(changes.get(document.path) ?? []), change as AnnotatedTextEdit]);
  }
  return { ...editor.workspaceEdit(changes), ...(isReviewed && { changeAnnotations }) };
}

/** The fix for one file proposes only the hints that its finding is about. */
function proposalsFor(document: Document, scope: LabellingScope, { project }: Services): Labelling[] {
  if (scope === "file") return labellingsFor([document], { withMetadata: false });
  const { store } = project.workspace;
  const documents = store.sources.filesWith(document.path).flatMap((path) => {
    const other = store.get(path);
    return isUnreadable(other) ? [] : [other];
  });
  return labellingsFor(documents);
}

function canReviewEdits({ editor }: Services): boolean {
  const { changeAnnotationSupport, documentChanges } = editor.capabilities.workspace?.workspaceEdit ?? {};
  return Boolean(changeAnnotationSupport && documentChanges);
}

export function deferredEdit({ uri, scope, withLooser }: DeferredLabelling, services: Services): WorkspaceEdit {
  const document = services.project.current(toPath(uri))?.document;
  const proposals = document ? proposalsFor(document, scope, services) : [];
  const chosen = proposals.filter(({ isLooser }) => withLooser || !isLooser);
  return editOf(chosen, services, { isReviewed: canReviewEdits(services) });
}

/**
 * To propose labels for a large server takes seconds, and clients ask for actions at each move of the cursor. So the work
 * waits until the action is chosen, wherever the client allows. An editor that can show edits for review gets one action,
 * in which each looser guess has to be ticked. Any other gets two, so that the looser guesses are applied only by name.
 */
export function labellingOffers(
  document: Document,
  scope: LabellingScope,
  title: string,
  services: Services,
): LabellingOffer[] {
  const { editor } = services;
  const tools = { uri: editor.uriOf(document.path), scope };
  if (editor.options.vscodeCommands) return [{ title, review: tools }];
  const isReviewed = canReviewEdits(services);
  const strictTitle = `${title}, without the looser guesses`;
  const looserTitle = `${title}, with the looser guesses`;
  const { dataSupport, resolveSupport } = editor.capabilities.textDocument?.codeAction ?? {};
  if (dataSupport && resolveSupport?.properties.includes("edit"))
    return isReviewed
      ? [{ title, deferred: { ...tools, withLooser: true } }]
      : [
          { title: strictTitle, deferred: { ...tools, withLooser: false } },
          { title: looserTitle, deferred: { ...tools, withLooser: true } },
        ];
  const proposals = proposalsFor(document, scope, services).filter(({ edit }) => edit);
  const strict = proposals.filter(({ isLooser }) => !isLooser);
  const offers: [string, Labelling[]][] =
    isReviewed || strict.length === proposals.length
      ? [[title, proposals]]
      : [
          [strictTitle, strict],
          [looserTitle, proposals],
        ];
  return offers.flatMap(([named, chosen]) =>
    chosen.length > 0 ? [{ title: named, edit: editOf(chosen, services, { isReviewed }) }] : [],
  );
}

/**
 * The labels that a proposal adds, in as few words as will do, because its row is narrow and has to show all of them.
 */
function labelsOf({ hints, metadata }: Labelling): string {
  const hinted = hints.map(({ hint, value }) => `${value ? "" : "not "}${hint.replace("Hint", "")}`);
  const stated = [["inputMetadata", "destination"], ["outcome"]].map((path) => valueAt(metadata, path));
  return [...hinted, ...stated.filter((word) => typeof word === "string")].join(", ");
}

/** Lets the user tick proposals by tool, and applies those. */
export async function reviewLabels(
  connection: Connection,
  { uri, scope }: NonNullable<ActionSteps["review"]>,
  services: Services,
): Promise<void> {
  const { project } = services;
  const all = await project.withGrammars(() => {
    const document = project.current(toPath(uri))?.document;
    return document ? proposalsFor(document, scope, services) : [];
  });
  const proposals = all.filter(({ edit }) => edit);
  const rest = `${count(all.length - proposals.length, "tool")} can only be labelled by hand; \`labelwright label\` says why.`;
  const note = all.length > proposals.length ? rest : "The code shows nothing to add to the labels that are there.";
  if (proposals.length === 0) return connection.window.showInformationMessage(note);

  const ticked: number[] = await connection.sendRequest(CHOOSE_LABELS_REQUEST, {
    proposals: proposals.map((proposal) => ({
      tool: visible(proposal.name),
      place: `${proposal.document.name}:${lineOf(proposal)}`,
      labels: labelsOf(proposal),
      evidence: visible(unique(proposal.hints.map(({ evidence }) => evidence)).join("; ") || evidenceOf(proposal)),
      isLooser: proposal.isLooser,
    })),
  } satisfies ChooseLabelsParams);
  const chosen = proposals.filter((_, index) => ticked.includes(index));
  if (chosen.length === 0) return;
  const changed = chosen.find(({ document: { path, text } }) => {
    const now = project.workspace.store.get(path);
    return isUnreadable(now) || now.text !== text;
  });
  if (changed)
    return connection.window.showWarningMessage(
      `No label was added, because ${changed.document.name} changed during the review.`,
    );
  await connection.workspace.applyEdit(editOf(chosen, services, { isReviewed: false }));
  if (all.length > proposals.length) connection.window.showInformationMessage(rest);
}
