import type { RecordFiles } from "../../mcp/evidence/evidence";
import type { Document } from "../../syntax/document/document";
import type { Contents, Kind } from "./contents";

/** Why a named file cannot be used, as the end of a sentence: "does not exist". */
export interface Unreadable {
  problem: string;
  /** Nothing is there, as opposed to something that cannot be used. */
  missing?: boolean;
  /** True if the file is clearly one of ours, so that skipping it must be reported. */
  ours?: boolean;
}

/** All that the engine knows of the world outside a document. The workspace layer does the reading. */
export interface Files extends RecordFiles {
  /** Where the presets' files lie, for links to them. */
  readonly presetFolder?: string;
  /** The file at a path that is written in `from`. */
  open(from: Document, path: string): Document | Unreadable;
  /** The files of a file, folder or glob that is written in `from`. */
  expand(from: Document, pattern: string): Document[] | Unreadable;
  /** Every `.snap` file in the folder of this one, itself included: together they are one server. */
  snapshotsBeside(document: Document): Document[];
  /** The files of one kind in the workspace folder that holds `from`. */
  around(from: Document, kind: Kind): Contents[];
  /** The nearest configuration file above a path. */
  configFor(path: string): Document | undefined;
  /** The files that may be ours, and whose nearest configuration is this one. */
  governedBy(config: Document): Iterable<Document>;
}

export function isUnreadable(opened: Document | readonly object[] | Unreadable): opened is Unreadable {
  return "problem" in opened;
}
