import type { WhatIf } from "../engine/flow/what-if";
import type { Preview } from "../engine/preview/model";
import type { Kind } from "../engine/survey/survey";

/** What the server adds to LSP. docs/editors.md describes it for other clients. */

export const PREVIEW_COMMAND = "labelwright.preview";

export const COPY_COMMAND = "labelwright.copy";

export const PREVIEW_REQUEST = "labelwright/preview";
export interface PreviewParams {
  uri: string;
  /** Which of the file's sessions, from 0. */
  index?: number;
  whatIf?: WhatIf[];
}
/** Each link's `path` is a URI. Null if the file holds no such session. */
export type PreviewResult = Preview | null;

/** Takes PreviewParams, and gives the text of a session in which the what-if is so, or null. */
export const WHAT_IF_TEXT_REQUEST = "labelwright/whatIfText";

export interface SessionId {
  uri: string;
  index: number;
}

export const SESSIONS_REQUEST = "labelwright/sessions";
export interface SessionEntry extends SessionId {
  title: string;
}

/** Sent when a session, or anything that it depends on, has changed, or when a file stops being one. */
export const SESSION_CHANGED = "labelwright/sessionChanged";
export interface SessionChangedParams {
  uri: string;
  isSession: boolean;
}

/** The `labelwright` section of the editor's settings. */
export interface EditorSettings {
  clients?: string[];
}

export interface InitializationOptions extends EditorSettings {
  /** The language ids in whose open files the editor reports syntax errors and duplicate keys, and suggests what it sees nearby. */
  syntaxCheckedByEditor?: string[];
  /** Whether completions may carry VS Code's built-in commands. */
  vscodeCommands?: boolean;
}

export const FILES_REQUEST = "labelwright/files";
export interface FileEntry {
  uri: string;
  kind: Kind | "recording";
}

/** The requests below do what their commands do, and fail with the cause. Paths in an answer are relative to `folder`. */
export interface ReviewParams {
  uris: string[];
  folder?: string;
}
/** Manifests, to the text of a policy. */
export const DRAFT_REQUEST = "labelwright/init";
/** A policy or manifests, to a FlowMap. */
export const FLOWS_REQUEST = "labelwright/flows";
/** The same, with one of its paths, to the text of a session. */
export const PATH_SESSION_REQUEST = "labelwright/pathSession";
export interface PathSessionParams extends ReviewParams {
  path: number;
  refs: string[];
}
/** Two versions, to Markdown. */
export const DIFF_REQUEST = "labelwright/diff";
/** A recording and any policies, to the text of a session. */
export const REPLAY_REQUEST = "labelwright/replay";
/** Clients' configurations, to the servers that they list. Nothing is started. */
export const SERVERS_REQUEST = "labelwright/servers";
export interface ListedServer {
  name: string;
  /** A path. */
  config: string;
  runs: string;
}
