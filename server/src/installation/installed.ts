import { join } from "node:path";
import { unique } from "../engine/base/collections";
import { messageOf } from "../engine/base/wording";
import { Document, type Node } from "../engine/syntax/document/document";
import { HOSTS } from "../guard/hosts";
import type { HostName } from "../guard/hosts/host";
import type { GuardOptions } from "../guard/options";
import { isRelay, type Launcher, readCommand, relayedFileOf, teamFileOf } from "./hook-command";
import { textAt } from "./hosts/layers";
import { hooksIn } from "./settings-file";

/** The guard as a project's settings hold it. */
export interface Installation {
  document: Document;
  hooks: Node[];
  options: GuardOptions;
  launcher: Launcher;
  isShared: boolean;
}

/** The files in which the guard may be. The one for one person comes first. */
export function settingsFilesOf(host: HostName, root: string): string[] {
  return unique([HOSTS[host].settingsFile, teamFileOf(host)]).map((file) => join(root, file));
}

/** A file that never says "labelwright" holds no guard, so it need not be parsed, and its faults are not reported. */
export function mayHoldGuard(text: string | undefined): text is string {
  return text !== undefined && /labelwright/i.test(text);
}

function installationIn(path: string, host: HostName, root: string): Installation | undefined {
  const text = textAt(path);
  if (!mayHoldGuard(text)) return undefined;
  const document = new Document(path, text, "json");
  const hooks = hooksIn(document, host);
  // The hook before a call is the one that decides.
  const deciding = hooks.find((hook) => HOSTS[host].events[String(hook.path[1])] === "before") ?? hooks[0];
  const written = deciding?.get("command").string;
  if (written === undefined) return undefined;
  const source = isRelay(written, host) ? join(root, relayedFileOf(host)) : path;
  const command = source === path ? written : textAt(source);
  try {
    return command === undefined ? undefined : { document, hooks, ...readCommand(command, host, root) };
  } catch (error) {
    throw new Error(`the command in ${source} cannot be read: ${messageOf(error)}`, { cause: error });
  }
}

/** Throws if a file cannot be read. A relay whose personal command is missing does not count as an installation. */
export function installationsIn(host: HostName, root: string): Installation[] {
  return settingsFilesOf(host, root).flatMap((path) => installationIn(path, host, root) ?? []);
}
