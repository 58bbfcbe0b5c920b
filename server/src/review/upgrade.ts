import { diffPolicies } from "../engine/analysis/diff/diff";
import type { Compared } from "../engine/analysis/diff/report";
import { type Upgrade, upgradeOf } from "../engine/analysis/upgrade/upgrade";
import type { Files } from "../engine/formats/files/files";
import { FlowPolicy } from "../engine/formats/flow/policy";
import { openPolicies } from "../engine/formats/registry";
import type { Document } from "../engine/syntax/document/document";
import { applyChanges } from "../engine/syntax/edit/apply";
import type { Workspace } from "../workspace/workspace";
import { documentAt } from "./documents";
import { FlawedFile } from "./flawed-file";
import { unreadBehind } from "./policies";
import { sessionsAbout } from "./sessions";

export interface Upgraded extends Pick<Upgrade, "withheld"> {
  before: string;
  text: string;
  /** False if the file was a policy/v2 already. */
  isNew: boolean;
  /** Absent if the old text does not load, as when it has keys of policy/v2. */
  compared?: Compared;
}

function flowPolicyIn(document: Document, files: Files): FlowPolicy {
  const found = openPolicies(document, files);
  const [policy, second] = "problem" in found ? [] : found;
  if (second) throw new Error(`${document.name} holds more than one policy`);
  if (!(policy instanceof FlowPolicy)) throw new Error(`${document.name} is not a flow policy`);
  return policy;
}

/** The file as a policy/v2, and what that changes, also in the sessions that name it. Throws if the result would not load. */
export function upgradeFile(workspace: Workspace, path: string, note: (text: string) => void): Upgraded {
  const files = workspace.files();
  const document = documentAt(workspace, path);
  const before = flowPolicyIn(document, files);
  // Any other marker, such as policy/v3, is a fault to report and not a version to replace.
  const isNew = before.node.get("labelwright").value === "policy/v1";
  const { operations, withheld } = isNew ? upgradeOf(before) : { operations: [], withheld: [] };
  const upgraded = applyChanges(document, [{ rootIndex: before.node.rootIndex, operations }]);
  if (!upgraded) throw new Error(`${document.name} cannot be edited safely; change its marker to policy/v2 by hand`);
  const after = flowPolicyIn(upgraded, files);
  const flaw = after.flaw();
  if (flaw) throw new FlawedFile((before.flaw() ?? flaw).text);
  const result = { before: document.source, text: upgraded.source, isNew, withheld };
  if (!isNew || before.flaw()) return result;
  const sessions = sessionsAbout([path], files.around(document, "session"), note);
  const changes = diffPolicies(before, after, sessions, files);
  return { ...result, compared: { changes, unread: unreadBehind(workspace, [after.node]) } };
}
