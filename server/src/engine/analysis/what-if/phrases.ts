import { series, visible } from "../../base/wording";
import type { WhatIf } from "./model";

/** What the preview and a saved session share. It imports little, because it is bundled into both. */

/** `here` is for a button that stands beside the step. */
export function describeWhatIf(whatIf: WhatIf, { here = false } = {}): string {
  switch (whatIf.type) {
    case "skip":
      return `${here ? "this step" : `step ${whatIf.step}`} is skipped`;
    case "answer":
      return `the user ${whatIf.approve ? "approves" : "declines"}${here ? "" : ` step ${whatIf.step}`}`;
    case "result":
      return `${here ? "this result" : `the result of step ${whatIf.step}`} is ${whatIf.trusted ? "trusted" : "untrusted"}`;
    case "disbelieve":
      return visible(`${whatIf.server} is not believed`);
    case "visibility":
      return visible(`${whatIf.resource} is ${whatIf.public ? "public" : "private"}`);
    case "unreachable":
      return visible(`${whatIf.resource} is unreachable`);
    case "reader":
      return visible(`${whatIf.reader} ${whatIf.reads ? "may" : "may not"} read ${whatIf.resource}`);
  }
}

/**
 * The title of a saved session. It names every what-if, so that sessions with different what-ifs never have the same
 * title.
 */
export function titleSupposing(whatIfs: readonly WhatIf[], original: string | undefined): string {
  const supposed = `What if ${series(
    whatIfs.map((whatIf) => describeWhatIf(whatIf)),
    "and",
    Infinity,
  )}`;
  return original ? `${supposed}: ${original.trim()}` : supposed;
}
