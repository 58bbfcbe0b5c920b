import { lstatSync, readlinkSync } from "node:fs";
import { dirname, isAbsolute, join, parse, relative, resolve, sep } from "node:path";
import { unique } from "../engine/base/collections";
import { upwardsFrom } from "../workspace/paths";

/** The two folders that a policy's paths are named from, with their symbolic links resolved. */
export interface Places {
  root: string;
  home: string;
}

const MOST_LINKS = 40;
const SEPARATORS = sep === "/" ? "/" : /[\\/]/;

function linkAt(path: string): string | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() ? readlinkSync(path) : undefined;
  } catch {
    // A link that the guard cannot read is no danger, since the agent's tools run as the same user and cannot follow
    // it.
    return undefined;
  }
}

function follow(path: string, known: Map<string, string | undefined>): string {
  const partsOf = (text: string): string[] => text.slice(parse(text).root.length).split(SEPARATORS);
  const pending = partsOf(path);
  let current = parse(path).root;
  for (let links = 0; pending.length > 0;) {
    current = join(current, pending.shift() ?? "");
    if (!known.has(current)) known.set(current, linkAt(current));
    const target = links < MOST_LINKS ? known.get(current) : undefined;
    if (target === undefined) continue;
    links++;
    pending.unshift(...partsOf(target));
    current = isAbsolute(target) ? parse(target).root : dirname(current);
  }
  return current;
}

/**
 * Where an absolute path leads. Unlike `realpath`, it also answers for a file or a link's target that is yet to be
 * written.
 */
export function realPath(path: string): string {
  return follow(path, new Map());
}

/** `realPath` for many paths at one moment. It looks at each folder only once. */
export function pathFollower(): (path: string) => string {
  const known = new Map<string, string | undefined>();
  return (path) => follow(path, known);
}

/** Rewrites a path that reaches the project or home folder through a link, so that it starts at the real folder. */
function underRealPlace(path: string, { root, home }: Places): string {
  const above = [...upwardsFrom(path)].reverse().map((folder) => ({ folder, real: realPath(folder) }));
  for (const place of [root, home].sort((a, b) => b.length - a.length)) {
    const found = above.find(({ real }) => real === place);
    if (found) return join(place, relative(found.folder, path));
  }
  return path;
}

/** An absolute path made tidy, and then each other place that it leads to through a link. */
export function spellingsOf(written: string, places: Places): string[] {
  if (!isAbsolute(written)) return [written];
  // On Windows, merely looking at a network path would contact its host.
  if (sep !== "/" && /^[\\/]{2}/.test(written)) return [written];
  const tidy = resolve(written);
  // The system follows a link before the `..` after it, and a tool that tidies the path first does not.
  const followed = unique([tidy, written]).map(pathFollower());
  return unique([followed[0] === tidy ? tidy : underRealPlace(tidy, places), ...followed]);
}
