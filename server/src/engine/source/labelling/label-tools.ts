import { groupBy, once } from "../../base/collections";
import { ACTION_METADATA } from "../../knowledge/namespaces";
import { type Hint, Tool } from "../../mcp/definitions/tool";
import type { Document } from "../../syntax/document/document";
import { childOf, resolved, type Syntax } from "../../syntax/document/syntax";
import type { TextEdit } from "../../syntax/document/text-edit";
import type { DeclaredTool } from "../reading/server-code";
import { sourceFileOf } from "../reading/source-file";
import { type Labels, type Slot, slotInWrapperCall, writeLabels } from "./hint-edits";
import { type Proposal, proposalFor } from "./proposal";
import { type Attempt, soundAttempts } from "./read-back";

/** What is proposed for one tool. */
export interface Labelling extends Proposal {
  name: string;
  document: Document;
  declared: DeclaredTool;
  /** It was read back, and gives this tool its labels and changes no other. */
  edit?: TextEdit;
  /** What has no place in the declaration, and has to be added by hand. */
  byHand: ("hints" | "action metadata")[];
}

/** True if the code certainly leaves a member out, as opposed to computing it. */
function lacks(syntax: Syntax, [key, ...below]: string[]): boolean {
  const { open, unknown } = resolved(syntax);
  const member = childOf(syntax, key ?? "")?.syntax;
  return member ? below.length > 0 && lacks(member, below) : !open && !unknown;
}

export const lacksHint = ({ syntax }: DeclaredTool, hint: Hint): boolean => lacks(syntax, ["annotations", hint]);

/** Returns the tools of a source file, each with what was read of its declaration. */
export function toolsDeclaredIn(document: Document): { tool: Tool; declared: DeclaredTool }[] {
  return (sourceFileOf(document)?.tools ?? []).flatMap((declared, index) => {
    const root = document.roots[index];
    return declared && root ? [{ tool: new Tool(root, {}), declared }] : [];
  });
}

/** Nothing is proposed for a hint that the code computes, so these must not be taken for labelled. */
export const toolsWithComputedHints = (document: Document): Tool[] =>
  toolsDeclaredIn(document)
    .filter(({ tool, declared }) => !tool.hint("readOnlyHint").exists && !lacksHint(declared, "readOnlyHint"))
    .map(({ tool }) => tool);

type Proposed = Omit<Labelling, "edit" | "byHand"> & { slot?: Slot };

function proposalsIn(document: Document, { withMetadata }: { withMetadata: boolean }): Proposed[] {
  const tools = toolsDeclaredIn(document);
  // A loop or a wrapper declares several tools in one place, where one tool's labels must not go.
  const bySlot = groupBy(tools, ({ declared }) => declared.slot?.at.start);
  const byWrapperCall = once(() => groupBy(tools, ({ declared }) => slotInWrapperCall(document, declared)?.at.start));
  const isCommand = document.format === "c-sharp" && document.text.includes("[CommandMetadata(");
  return tools.flatMap(({ tool, declared }): Proposed[] => {
    if (tool.name === undefined) return [];
    const { syntax, slot } = declared;
    // rmcp, mcp-go, `server.tool` and the commands of microsoft/mcp have no place for action metadata.
    const takesMetadata =
      withMetadata && !isCommand && document.format !== "rust" && !/options|argument/.test(slot?.kind ?? "");
    const proposal = proposalFor(tool, declared.effects(), {
      hint: (hint) => lacksHint(declared, hint) || (syntax.open === true && !childOf(syntax, "annotations")),
      metadata: takesMetadata && !tool.actionMetadata.exists && lacks(syntax, ["_meta", ACTION_METADATA]),
    });
    if (proposal.hints.length + proposal.unknown.length === 0 && !proposal.metadata) return [];
    const isOwn = slot !== undefined && bySlot.get(slot.at.start)?.length === 1;
    const inWrapper = !isOwn && declared.isRegistered ? slotInWrapperCall(document, declared) : undefined;
    const isOwnCall = inWrapper !== undefined && byWrapperCall().get(inWrapper.at.start)?.length === 1;
    return [
      { ...proposal, name: tool.name, document, declared, slot: isOwn ? slot : isOwnCall ? inWrapper : undefined },
    ];
  });
}

/** Proposes the labels that the tools of some source files lack. What is written already is never changed. */
export function labellingsFor(documents: readonly Document[], { withMetadata = true } = {}): Labelling[] {
  const proposals = documents.flatMap((document) => proposalsIn(document, { withMetadata }));
  const slots = new Map(proposals.map(({ declared, slot }) => [declared, slot]));
  const attempt = ({ document, declared }: Omit<Attempt, "written">, labels: Labels): Attempt[] => {
    const written = document.problems.length === 0 && writeLabels(document, declared, slots.get(declared), labels);
    return written ? [{ document, declared, written }] : [];
  };
  const attempts = proposals.flatMap((proposal) =>
    attempt(proposal, { hints: proposal.hints.map(({ hint, value }) => [hint, value]), metadata: proposal.metadata }),
  );
  const sound = soundAttempts(attempts, (failed) =>
    failed.written.metadata ? attempt(failed, { hints: failed.written.hints }) : [],
  );
  const writtenFor = new Map(sound.map(({ declared, written }) => [declared, written]));
  return proposals.map((proposal) => {
    const written = writtenFor.get(proposal.declared);
    const byHand = [
      ...(proposal.hints.length > 0 && !written?.hints.length ? ["hints" as const] : []),
      ...(proposal.metadata && !written?.metadata ? ["action metadata" as const] : []),
    ];
    return { ...proposal, edit: written?.edit, byHand };
  });
}

/** The line that names the tool, counted from 1. */
export const lineOf = ({ document, declared }: Labelling): number =>
  document.lines.positionAt(declared.anchor.start).line + 1;

export const evidenceOf = ({ hints, metadataEvidence }: Labelling): string =>
  [...hints.map(({ hint, value, evidence }) => `${hint}: ${value}, as ${evidence}`), ...metadataEvidence].join("; ");
