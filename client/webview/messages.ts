import type { Link, Preview, Sentence } from "../../server/src/engine/preview/model";
import type { PreviewParams } from "../../server/src/lsp/protocol";

export interface Shown {
  /** The last preview that ran, if any has. */
  preview?: Preview;
  /** Why the files cannot run as they are now. */
  problems: Sentence[];
  problemLinks: Link[];
}

export type ToWebview = ({ type: "show"; session: Required<PreviewParams> } & Shown) | { type: "select"; step: number };

export type FromWebview = { type: "ready" } | { type: "open" | "openProblem" | "follow"; link: number };

/** What survives the panel being hidden, and a reload of the window. */
export interface SavedState {
  session?: Required<PreviewParams>;
  step?: number;
}
