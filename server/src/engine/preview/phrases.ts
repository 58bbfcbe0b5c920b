import type { LabelView, Preview } from "./model";

/** Wording that the terminal and the webview share. It imports nothing, because it is bundled into both. */

export function describeTally({ allow, ask, deny, failedExpectations }: Preview["tally"]): string {
  const parts = [`${allow} allowed`, ask > 0 && `${ask} asked`, `${deny} denied`];
  const failed =
    failedExpectations > 0 && `${failedExpectations} failed expectation${failedExpectations === 1 ? "" : "s"}`;
  return [...parts, failed].filter(Boolean).join(", ");
}

export function describeSources({ sources, more }: LabelView): string {
  return sources.length === 0 ? "public" : [...(more > 0 ? [`${more} earlier`] : []), ...sources].join(" + ");
}

export function describeLabelView(label: LabelView): string {
  return `${label.integrity}, ${label.sources.length === 0 ? "public" : `private (${describeSources(label)})`}`;
}
