import { contentsOf } from "../engine/formats/files/contents";
import { isUnreadable } from "../engine/formats/files/files";
import { isBrokenConfig, settingsFor } from "../engine/formats/files/settings";
import type { Node } from "../engine/syntax/document/document";
import { documentAt } from "../review/documents";
import type { Workspace } from "../workspace/workspace";
import type { Inputs } from "./inputs";
import { shown } from "./output/terminal";

const NAMES_A_LABEL = /^(?!x-).*lab/i;

export interface FoundSession {
  node: Node;
  /** Which of its file's sessions, from 0. */
  index: number;
}

function sessionsIn(path: string, { named }: { named: boolean }, workspace: Workspace): FoundSession[] {
  const files = workspace.files();
  const settings = settingsFor(path, files);
  if (settings.ignored && !named) return [];
  const document = workspace.store.get(path, (text) => named || files.mayMatter(path, text));
  if (!document || (isUnreadable(document) && !named && !document.ours)) return [];
  if (isUnreadable(document)) throw new Error(`${shown(path)} ${document.problem}`);
  const { kind, damage, sessions } = contentsOf(document, settings.kind);
  if (kind !== "session" && !named) return [];
  if (damage) throw new Error(`${shown(path)} ${damage}`);
  // This throws on a syntax error, which could hide a step.
  documentAt(workspace, path);
  if (sessions.length === 0) throw new Error(`${shown(path)} is not a session, which has "labelwright: session/v1"`);
  const config = files.configFor(path);
  if (config && isBrokenConfig(config))
    throw new Error(
      `${shown(config.path)} has an error, so its rules would not apply. \`labelwright check\` says more`,
    );
  // A folder also holds sessions that only test a policy, whose calls were never meant to be made.
  return sessions.map((node, index) => ({ node, index })).filter(({ node }) => named || expectsLabels(node));
}

/** A misspelt key counts too, so that the session is refused for it and not passed over. */
function expectsLabels(session: Node): boolean {
  const steps = session.get("steps").items();
  return !session.has("policy") || steps.some((step) => step.keys.some((key) => NAMES_A_LABEL.test(key)));
}

/** The sessions to verify. It throws if one cannot be read, since the run would then pass without it. */
export function sessionsToVerify({ files, workspace, incomplete }: Inputs): [FoundSession, ...FoundSession[]] {
  if (incomplete) throw new Error("a folder could not be read, so no call was made");
  const [first, ...others] = [...files].flatMap(([path, how]) => sessionsIn(path, how, workspace));
  if (!first) throw new Error('found no session with an "expect_label"');
  return [first, ...others];
}
