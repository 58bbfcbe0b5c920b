import type { Range } from "vscode-languageserver/node";
import type { Asked, WhatIfPreview } from "../engine/analysis/preview/model";

/** What the server adds to LSP. docs/editors.md describes it for other clients. */

export const PREVIEW_COMMAND = "labelwright.preview";

export const COPY_COMMAND = "labelwright.copy";

export const PREVIEW_REQUEST = "labelwright/preview";
export interface PreviewParams extends Asked {
  uri: string;
  /** Which of the file's sessions, from 0. */
  index?: number;
}
/** Each link's `path` is a URI. Null if the file holds no such session. */
export type PreviewResult = WhatIfPreview | null;

/** Takes PreviewParams. Returns the text of a session with the what-ifs applied, or null. */
export const WHAT_IF_TEXT_REQUEST = "labelwright/whatIfText";

export interface SessionId {
  uri: string;
  index: number;
}

export const SESSIONS_REQUEST = "labelwright/sessions";
export interface SessionEntry extends SessionId {
  /** It stays the same while the session is edited, or moved within its file. */
  id: string;
  title: string;
  /** The line, from 0, on which it starts. */
  line: number;
  /** It changes whenever the session's data does. */
  revision: string;
  /** Set while the file has a syntax error. The other members then say what the file held before it. */
  syntaxError?: string;
  /** True if it has no policy, and so nothing to preview. */
  expectsOnlyLabels: boolean;
  /** The steps that have an `expect`. */
  decisionSteps: TestedStep[];
  /** The calls that have an `expect_label`, which only `labelwright verify` can test. */
  labelSteps: LabelStep[];
}
export interface TestedStep {
  /** It stays the same while the step is edited, or other steps are added and removed. */
  id: string;
  /** Its place in `steps`, from 1. */
  step: number;
  tool: string;
  range: Range;
}
export interface LabelStep extends TestedStep {
  server: string;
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
  /** The language ids for which the editor itself reports syntax errors and duplicate keys, and suggests keys. */
  syntaxCheckedByEditor?: string[];
  /** Whether completions may carry VS Code's built-in commands. */
  vscodeCommands?: boolean;
}
