import { createHash } from "node:crypto";
import type { Supposition, WhatIfPreview } from "../../server/src/engine/analysis/preview/model";
import type { Outline } from "../../server/src/engine/analysis/what-if/step-outline";
import type { WhatIf } from "../../server/src/engine/analysis/what-if/model";

const keyOf = (outline: Outline): string => createHash("sha256").update(outline.join("\n")).digest("base64");

/**
 * One set of what-ifs, followed through the edits of a session. An edit can merge two steps so that nothing tells them
 * apart again, so an undo is recognised by the steps that it brings back, and restores the what-ifs as they were then.
 */
export class SuppositionHistory {
  private readonly byOutline = new Map<string, WhatIf[]>();

  constructor(public current: Supposition = { whatIf: [] }) {}

  /** Takes in the preview of `current`. It is "outdated" if `current` had to be restored, and must be simulated again. */
  follow({ whatIf, outline, setAside }: WhatIfPreview): "current" | "outdated" {
    if (!outline || this.current.whatIf.length === 0) return "current";
    const key = keyOf(outline);
    const earlier = this.byOutline.get(key);
    if (earlier && keyOf(this.current.outline ?? []) !== key) {
      this.current = { whatIf: earlier, outline };
      return "outdated";
    }
    // Keep a what-if that could not be applied, so that it applies again if its step comes back.
    if (setAside.length > 0) return "current";
    this.current = { whatIf, outline };
    this.byOutline.set(key, whatIf);
    return "current";
  }
}
