import type { Span } from "./credentials";

export function matchesOf(pattern: RegExp, text: string): Span[] {
  return Array.from(text.matchAll(pattern), ({ index, 0: found }) => ({ start: index, end: index + found.length }));
}

/**
 * Replaces spans of a text with stand-ins. Overlapping spans are merged first, so that no secret is left half visible.
 */
export function hide(text: string, spans: readonly Span[], standInFor: (hidden: string) => string): string {
  const merged: Span[] = [];
  for (const { start, end } of spans.toSorted((a, b) => a.start - b.start)) {
    const last = merged.at(-1);
    if (last && start <= last.end) last.end = Math.max(last.end, end);
    else merged.push({ start, end });
  }
  const parts = merged.map(
    ({ start, end }, index) => text.slice(merged[index - 1]?.end ?? 0, start) + standInFor(text.slice(start, end)),
  );
  return parts.join("") + text.slice(merged.at(-1)?.end ?? 0);
}
