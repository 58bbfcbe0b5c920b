import { groupBy, memoize } from "../../base/collections";
import { sha256 } from "../../base/hash";
import type { JsonObject } from "../../base/json";
import { refOf } from "../../formats/files/step";
import type { Node } from "../../syntax/document/document";

/** What an item of a list, such as a step, is recognised by after an edit. */
export interface Fingerprint {
  /** A digest of the item's whole content. */
  digest: string;
  /** The ref of the tool that it calls, or "" if it calls none. */
  ref: string;
}

/** The fingerprints of a session's steps, as the tokens that a client keeps and sends back. Only this file reads them. */
export type Outline = readonly string[];

const toToken = ({ digest, ref }: Fingerprint): string => `${digest} ${ref}`;

function fromToken(token: string): Fingerprint {
  const [digest = "", ...ref] = token.split(" ");
  return { digest, ref: ref.join(" ") };
}

const digestOf = memoize((step: JsonObject) => sha256(JSON.stringify(step)).toString("base64url").slice(0, 11));

export function fingerprintsOf(session: Node): Fingerprint[] {
  return session
    .get("steps")
    .items()
    .map((step) => ({ digest: digestOf(step.object ?? {}), ref: refOf(step).string ?? "" }));
}

export function outlineOf(session: Node): Outline {
  return fingerprintsOf(session).map(toToken);
}

/** The new number of each step that is still there, by its old number. */
export function followSteps(before: Outline, after: Outline): Map<number, number> {
  return followItems(before.map(fromToken), after.map(fromToken));
}

/**
 * The new number of each item that is still there, by its old number, from 1. An item is recognised by its content wherever
 * it moves. An edited item is recognised if it calls the same tool from the same place, and no other item could be it.
 */
export function followItems(before: readonly Fingerprint[], after: readonly Fingerprint[]): Map<number, number> {
  const moved = new Map<number, number>();
  const shortest = Math.min(before.length, after.length);
  let same = 0;
  while (same < shortest && before[same]?.digest === after[same]?.digest) moved.set(++same, same);
  for (let back = 0; same + back < shortest && before.at(-back - 1)?.digest === after.at(-back - 1)?.digest; back++)
    moved.set(before.length - back, after.length - back);

  /** Pairs the remaining old and new items that have equal keys. `above` is the nearest paired item above. */
  const pairBy = (keyOf: (item: Fingerprint, above: number) => unknown[]): void => {
    const groupsIn = (
      items: readonly Fingerprint[],
      paired: Map<number, number>,
    ): Map<string, { number: number }[]> => {
      let above = 0;
      const left = items.flatMap((item, index) => {
        const number = index + 1;
        above = paired.get(number) ?? above;
        return paired.has(number) ? [] : [{ number, key: JSON.stringify(keyOf(item, above)) }];
      });
      return groupBy(left, ({ key }) => key);
    };
    const candidates = groupsIn(after, new Map([...moved.values()].map((number) => [number, number])));
    for (const [key, old] of groupsIn(before, moved)) {
      const found = candidates.get(key) ?? [];
      if (found.length === old.length)
        old.forEach(({ number }, index) => moved.set(number, found[index]?.number ?? number));
    }
  };
  pairBy(({ digest }) => [digest]);
  pairBy(({ digest }, above) => [above, digest]);
  pairBy(({ ref }, above) => [above, ref]);
  return moved;
}
