import type { Location } from "vscode-languageserver/node";
import type { Standing } from "../engine/ide/overview/tool-overview";

export type { Standing };

/** Returns every server of the workspace with its tools, once pending checks are done. */
export const LABELS_REQUEST = "labelwright/labels";

/** Sent when a file that has tools, or had some, has been checked again. */
export const TOOLS_CHANGED = "labelwright/toolsChanged";

export interface ServerLabels {
  /** The file that holds its tools, or the folder that holds all such files. */
  uri: string;
  tools: ToolLabels[];
}

export interface ToolLabels {
  name: string;
  location: Location;
  /** The worst standing of its rows. */
  standing: Standing;
  /** A few words to show beside its name. */
  summary: string;
  /** Its result label, hints and action metadata, and then its warnings and errors. */
  rows: LabelRow[];
}

export interface LabelRow {
  heading: string;
  text: string;
  standing: Standing;
  location: Location;
}
