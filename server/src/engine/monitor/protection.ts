import { isUnder, tidy, withSlashes } from "../shell/paths";
import type { Protected } from "./disk";
import type { Ruling } from "./enforcer";
import type { Folders } from "./items/item";
import { lowerCase } from "./items/lower-case";

/** The guard's own refusals: whatever the policy says, no call may change a file that enforcement depends on. */

const GUARD: Ruling["by"] = { id: "guard", title: "Guard" };

/** Case is ignored, as it is by most users' disks. */
const comparable = (path: string): string => lowerCase(tidy(withSlashes(path)));

export function refusal(text: string): Ruling {
  return { by: GUARD, denial: "FORBIDDEN", text };
}

/** What a change to a path would touch. Moving or deleting a tree takes along all that is in it. */
export function touchedBy(
  { path, isTree }: { path: string; isTree?: boolean },
  kept: readonly Protected[],
  { root, home }: Folders,
): Protected | undefined {
  const changed = comparable(path);
  const takesAlong = isTree && changed !== comparable(root) && changed !== comparable(home);
  return kept.find(
    (each) => isUnder(comparable(each.path), changed) || (takesAlong && isUnder(changed, comparable(each.path))),
  );
}
