import { unique } from "../base/collections";
import { isObject } from "../base/json";
import type { Read } from "../shell/action";
import { absolute, tidy, withSlashes } from "../shell/paths";
import type { Situation } from "./actions";
import type { ResolvedCall } from "./call";
import { type Deed, folderOf } from "./deeds";
import { guardedPathsOf } from "./guarded-paths";
import { lowerCase } from "./items/lower-case";
import { HOST_PREFIX } from "./tool-ref";
import { textsOf } from "./vouching";

/** A search prints a file's name before each line that it shows, so its result can tell which secrets it has shown. */

/** The name must hold a slash, or else the first word of a secret line such as `password: x` would pass for one. */
const NAMED_LINE = /^[^\s:=]*\/[^\s:=]+(?::|-\d+-)/;
const BETWEEN_MATCHES = "--";
/** Each line up to its first colon or space, which holds the whole of any name. */
const START_OF_LINE = /^[^\s:]{1,1024}:?/gm;
/** A match has a colon after its file's name, and a line of context has its number between dashes. */
const END_OF_NAME = /:|-(?=\d+-)/g;
const LONGEST_READ = 2 ** 18;

export function textOfResult({ result }: ResolvedCall): string | undefined {
  const texts = isObject(result) ? textsOf({ ...result, isError: false }) : [];
  return texts.length > 0 ? texts.join("\n") : undefined;
}

/** Whether a result says which file each of its lines is from. */
export function namesItsFiles(deeds: readonly Deed[], text: string): boolean {
  return (
    text.length < LONGEST_READ &&
    deeds.every(({ kind }) => kind === "read") &&
    text.split("\n").every((line) => line === "" || line === BETWEEN_MATCHES || NAMED_LINE.test(line))
  );
}

/** A name can itself hold a number between dashes, so a line may give several. */
function namesIn(text: string): string[] {
  const starts = unique(text.slice(0, LONGEST_READ).match(START_OF_LINE) ?? []);
  return unique(
    starts.flatMap((start) => Array.from(start.matchAll(END_OF_NAME), ({ index }) => start.slice(0, index))),
  );
}

function showsManyFiles(deed: Deed): deed is Read {
  return (
    deed.kind === "read" && !deed.files.skips?.includes("contents") && Boolean(deed.files.isTree || deed.files.pattern)
  );
}

/**
 * A read of each guarded file that a result names. The look at the disk passes over some, such as those in `vendor`.
 */
export function namedInResult(
  call: ResolvedCall,
  deeds: readonly Deed[],
  text: string,
  { policy, folders, disk }: Situation,
): Deed[] {
  const searches = deeds.filter(showsManyFiles);
  if (!disk || searches.length === 0 || text === "") return [];
  const guarded = guardedPathsOf(policy.entries, `${HOST_PREFIX}read`, folders);
  // After a `cd`, names start from another folder than the call's. Some programs print them from the project's folder.
  const starts = unique([
    folderOf(call.args, folders),
    withSlashes(folders.root),
    ...searches.map(({ folder }) => folder),
  ]);
  const home = withSlashes(folders.home);
  const paths = namesIn(text).flatMap((name) =>
    starts.flatMap((folder) => absolute(withSlashes(name), folder, home) ?? []),
  );
  return unique(paths)
    .filter((path) => guarded.isGuarded(lowerCase(tidy(path))) && disk.exists(path))
    .map((path) => ({ kind: "read", files: { path } }));
}
