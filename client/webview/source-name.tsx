import type { VNode } from "preact";

/** A name of up to this many characters fits its box, or nearly, and is shown whole. */
const LONGEST_WHOLE = 20;
/** How far back the start of a word is looked for. */
const LONGEST_LEAD = 6;
const SEPARATOR = /[^\p{L}\p{N}]/u;

function sharedStart(one: string, other: string): number {
  let length = 0;
  while (length < one.length && one[length] === other[length]) length++;
  return length;
}

/**
 * The offset of the part that tells a name from the most similar ones. If none is similar, that is its last path
 * segment.
 */
export function tellingStart(name: string, among: readonly string[]): number {
  const kind = name.slice(0, name.indexOf(":") + 1);
  const rivals = among.filter((other) => other !== name && other.startsWith(kind));
  if (rivals.length === 0) return name.lastIndexOf("/") + 1;
  const parting = Math.min(Math.max(...rivals.map((other) => sharedStart(name, other))), name.length - 1);
  // If a similar name ends the same way, the shown part must start earlier, where the two differ.
  const twins = rivals.filter((other) => other.endsWith(name.slice(parting)));
  const differs = Math.min(parting, ...twins.map((other) => sharedStart(name, other)));
  const from = Math.max(differs - LONGEST_LEAD, 0);
  const separator = name
    .slice(from, differs)
    .split("")
    .findLastIndex((character) => SEPARATOR.test(character));
  return from + separator + 1;
}

/**
 * A source's name in little room. A long one is cut at its start first, and then at its end, so that the part that
 * tells it apart stays.
 */
export function SourceName({ name, among }: { name: string; among: readonly string[] }): VNode {
  const start = name.length > LONGEST_WHOLE ? tellingStart(name, among) : name.length;
  return (
    <>
      {start > 0 && (
        <span class={start < name.length ? "shared" : undefined}>
          <bdi>{name.slice(0, start)}</bdi>
        </span>
      )}
      {start < name.length && <span class="telling">{name.slice(start)}</span>}
    </>
  );
}
