import { dirname, resolve } from "node:path";
import { unique } from "../engine/base/collections";
import { distinctUnread, type Unread } from "../engine/base/unread";
import { contentsOf } from "../engine/formats/files/contents";
import { type Files, isUnreadable } from "../engine/formats/files/files";
import type { PolicyFile } from "../engine/formats/files/policy-file";
import { settingsFor } from "../engine/formats/files/settings";
import { openPolicies } from "../engine/formats/registry";
import { missingPagesOf } from "../engine/mcp/definitions/pages";
import { manifestOf } from "../engine/source/manifest";
import type { Document, Node } from "../engine/syntax/document/document";
import { isFolder } from "../workspace/disk";
import type { Workspace } from "../workspace/workspace";
import { codeAt } from "./code";
import { FlawedFile } from "./flawed-file";

/** The one policy in a file, if it holds one. It has to load. */
export function policyIn(document: Document, files: Files): PolicyFile | undefined {
  const { kind } = contentsOf(document, settingsFor(document.path, files).kind);
  const found = kind === "tools" || kind === "session" ? [] : openPolicies(document, files);
  const [policy, second] = "problem" in found ? [] : found;
  if (second) throw new Error(`${document.name} holds more than one policy`);
  const flaw = policy?.flaw();
  if (flaw) throw new FlawedFile(flaw.text);
  return policy;
}

/** What could not be read of the manifests and the source code that some flow policies name. */
export function unreadBehind(workspace: Workspace, policies: readonly Node[]): Unread[] {
  const named = unique(policies).flatMap((policy) =>
    policy
      .get("servers")
      .members()
      .map((server) => server.get("tools")),
  );
  const unread = named.flatMap(({ document, string: pattern }) => {
    const opened = pattern === undefined ? [] : workspace.files().expand(document, pattern);
    if (pattern === undefined || isUnreadable(opened)) return [];
    if (!opened.some(({ lifted }) => lifted))
      return opened.flatMap((manifest) => missingPagesOf(contentsOf(manifest, "tools").toolLists));
    const place = resolve(dirname(document.path), pattern.replaceAll("\\", "/"));
    return (isFolder(place) ? codeAt(workspace, [place]) : manifestOf(opened)).unread;
  });
  return distinctUnread(unread);
}
