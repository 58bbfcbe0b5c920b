import type { Link, Sentence, Supposition, WhatIfPreview } from "../../server/src/engine/analysis/preview/model";
import type { Outline } from "../../server/src/engine/analysis/what-if/step-outline";
import type { WhatIf } from "../../server/src/engine/analysis/what-if/model";
import type { SessionId } from "../../server/src/lsp/protocol";
import type { AllowMessage, AllowReply } from "./allow-messages";

export interface Shown {
  /** The last preview that ran, if any has. */
  preview?: WhatIfPreview;
  /** All that the user has asked to suppose, whether or not it could be applied. */
  supposition: Supposition;
  /** Why the files cannot run as they are now. */
  problems: Sentence[];
  problemLinks: Link[];
}

export type ToWebview = ({ type: "show"; session: SessionId } & Shown) | { type: "select"; step: number } | AllowReply;

/** The first message is a "suppose", with whatever was being supposed when the page was last shown. */
export type FromWebview =
  | { type: "suppose"; supposition: Supposition }
  | { type: "save" }
  | AllowMessage
  | { type: "open" | "openProblem" | "follow"; link: number };

/** What survives the panel being hidden, and a reload of the window. */
export interface SavedState {
  session?: SessionId;
  step?: number;
  whatIfs?: WhatIf[];
  outline?: Outline;
}
