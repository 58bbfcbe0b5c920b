import { dirname, join, resolve } from "node:path";
import { replayAsSession } from "../engine/analysis/replay/as-session";
import type { Contents } from "../engine/formats/files/contents";
import { flawIn } from "../engine/formats/files/policy-file";
import type { Session } from "../engine/formats/session";
import type { Node } from "../engine/syntax/document/document";
import { validate } from "../engine/syntax/validation/validate";
import { pathFrom } from "../workspace/paths";
import type { Workspace } from "../workspace/workspace";
import { contentsAtOrUnder, nameOf } from "./documents";
import { FlawedFile } from "./flawed-file";

/** Why a session cannot run under any policy, if it cannot. */
function flawOf(session: Node): string | undefined {
  return flawIn(session, validate(session, "session", ["policy"]))?.text;
}

/** The sessions that were asked for by name, each of which has to load. */
export function sessionsAt(workspace: Workspace, path: string): Node[] {
  const sessions = contentsAtOrUnder(workspace, path).flatMap((found) => found.sessions);
  if (sessions.length === 0) throw new Error(`${nameOf(workspace, path)} holds no session`);
  const flaw = sessions.map(flawOf).find(Boolean);
  if (flaw) throw new FlawedFile(flaw);
  return sessions;
}

/** The workspace's sessions that name one of these policies. A damaged session is noted, since it may name one. */
export function sessionsAbout(policyPaths: string[], around: Contents[], note: (text: string) => void): Node[] {
  const isAboutThem = (session: Node): boolean =>
    session
      .get("policy")
      .strings()
      .some(({ text }) => policyPaths.includes(resolve(dirname(session.document.path), text)));
  return around.flatMap(({ document, sessions, damage }) => {
    const relevant = sessions.filter((session) => isAboutThem(session) || !session.get("policy").value);
    const flaw = damage ? `${document.name} ${damage}` : relevant.map(flawOf).find(Boolean);
    if (flaw) note(`${flaw}, so that session is not tried`);
    return flaw ? [] : sessions.filter(isAboutThem);
  });
}

/** `folder` is where the session will be saved. */
export function sessionText(replayed: Session, folder: string): string {
  return replayAsSession(
    replayed,
    join(folder, "replay.session.yaml"),
    (file) => pathFrom(folder, file),
    (from, path) => resolve(dirname(from.path), path),
  );
}
