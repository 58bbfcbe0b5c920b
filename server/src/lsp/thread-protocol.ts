import { NotificationType, NotificationType0, RequestType0 } from "vscode-languageserver/node";
import type { FileReport, FileSummary } from "./file-report";

/** What the threads of the language server say to each other, besides the client's messages that are passed on. */

/**
 * Each thread checks its own share of the files.
 * - `typing`, the main thread: the open files that are quick to check.
 * - `project`: the open files whose check reads source code, or searches the workspace.
 * - `scan`: the files that are not open.
 */
export type Thread = "typing" | "project" | "scan";

/** To a worker: answer once you have no work left. From the project thread: answer once no thread has any. */
export const SETTLE = new RequestType0<void, void>("thread/settle");

/** To a worker: this file has joined your share. */
export const TAKE_OVER = new NotificationType<{ path: string }>("thread/takeOver");
export const CANCEL_SCAN = new NotificationType0("thread/cancelScan");
/** To the project thread: what some thread has found a file to be. */
export const SUMMARY = new NotificationType<FileSummary>("thread/summary");

/** From a worker. */
export const REPORT = new NotificationType<FileReport>("thread/report");
export const FAILURE = new NotificationType<{ path: string; cause: string }>("thread/failure");
export const SCANNING = new NotificationType<{ scanned?: number }>("thread/scanning");
