import { groupBy, unique } from "../engine/base/collections";
import type { Allowance } from "../engine/analysis/allowance/allowance";
import { type PolicyEdit, withEdits } from "../engine/analysis/allowance/edits";
import { messageOf } from "../engine/base/wording";
import type { Files } from "../engine/formats/files/files";
import { FlowPolicy } from "../engine/formats/flow/policy";
import { check } from "../engine/lint/checking/check";
import { Document } from "../engine/syntax/document/document";
import type { GuardPolicy } from "../guard/compile";
import { listConversations } from "../guard/history";
import { withJournal } from "../guard/journal";
import { keepPolicy, keptPolicy } from "../guard/policies";
import { realPath } from "../guard/real-paths";
import { hashOf } from "../guard/state-folder";
import { writeEdit } from "../workspace/writer";

/** Makes an edit that the user has agreed to. Only the editor's button and a person at a terminal lead here. */

/** A policy with an error denies every call, so an edit that would bring one is never offered. */
export function newErrorIn({ edited }: Allowance, policy: FlowPolicy, files: Files): string | undefined {
  const errorsIn = ({ node }: FlowPolicy): string[] =>
    (check(node.document, files)?.findings ?? []).flatMap(({ severity, message }) =>
      severity === "error" ? message : [],
    );
  const errors = errorsIn(edited);
  const known = errors.length > 0 ? errorsIn(policy) : [];
  return errors.find((error) => !known.includes(error));
}

/**
 * Makes the edits to a conversation's copy of the policy. Its manifests stay as they were, whatever the disk holds now.
 */
function editedCopy(kept: GuardPolicy, text: string, edits: readonly PolicyEdit[], files: Files): GuardPolicy {
  const [node] = new Document(kept.path, text).roots;
  if (!node) throw new Error("its copy of the policy is empty");
  const policy = withEdits(new FlowPolicy(node, files), edits, files);
  const declared = unique(kept.compiled.entries.flatMap(({ unlisted }) => unlisted?.declared ?? []));
  const withAliases = <Server extends GuardPolicy["servers"][number] | GuardPolicy["compiled"]["servers"][number]>(
    server: Server,
  ): Server => ({
    ...server,
    aliases: [
      ...server.aliases,
      ...edits.flatMap((edit) => (edit.adds === "alias" && edit.server === server.name ? edit.alias : [])),
    ],
  });
  const edited = policy.node.document.text;
  return {
    ...kept,
    compiled: {
      ...policy.rules,
      entries: policy.rules.entries.map((entry) => (entry.unlisted ? { ...entry, unlisted: { declared } } : entry)),
      servers: kept.compiled.servers.map(withAliases),
    },
    servers: kept.servers.map(withAliases),
    snapshot: policy.snapshot(),
    textHash: hashOf(edited),
    text: edited,
  };
}

/**
 * Edits the copy that each untrusted conversation keeps. Returns the ids of those that it could not edit, each with the
 * cause.
 */
async function reachConversations(
  { edits }: Allowance,
  { path, text }: Document,
  files: Files,
): Promise<Map<string, string>> {
  const missed = new Map<string, string>();
  const byPolicy = groupBy(listConversations().conversations, ({ policy }) => policy);
  const ours = [...byPolicy].flatMap(([policy, all]) => (policy && realPath(policy) === realPath(path) ? all : []));
  // Many conversations keep the same version of the policy, so each version is edited only once.
  const copies = new Map<string, GuardPolicy>();
  for (const { id, folder } of ours) {
    try {
      await withJournal(folder, ({ conversation }) => {
        if (!conversation?.keepsPolicy) return;
        const kept = keptPolicy(folder);
        const keptText = kept.text ?? (kept.textHash === hashOf(text) ? text : undefined);
        if (keptText === undefined) throw new Error("an earlier Labelwright began it, under another text");
        const version = hashOf(JSON.stringify(kept));
        const copy = copies.get(version) ?? editedCopy(kept, keptText, edits, files);
        copies.set(version, copy);
        keepPolicy(folder, copy);
      });
    } catch (error) {
      missed.set(id, messageOf(error));
    }
  }
  return missed;
}

/** Writes the policy, and makes the same edit to the copy that each untrusted conversation keeps. */
export async function applyAllowance(
  allowance: Allowance,
  policy: FlowPolicy,
  files: Files,
): Promise<{ missed: Map<string, string> }> {
  const { document } = policy.node;
  writeEdit(document.path, { before: document.source, after: allowance.edited.node.document.source });
  return {
    missed: allowance.liftsTaint ? new Map<string, string>() : await reachConversations(allowance, document, files),
  };
}
