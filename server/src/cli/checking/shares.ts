import { dirname } from "node:path";
import { groupBy } from "../../engine/base/collections";
import { languageOf } from "../../engine/source/languages";
import { upwardsFrom } from "../../workspace/paths";
import type { Input } from "./input";

/** A thread takes a few tenths of a second to get up to speed, which fewer source files than this do not repay. */
const SOURCE_FILES_FOR_A_THREAD = 400;
/** Each thread holds its own syntax trees, so more of them would cost too much memory. */
const MOST_THREADS = 6;

const sourceFilesIn = (inputs: readonly Input[]): number => inputs.filter(({ path }) => languageOf(path)).length;

/**
 * Divides files into a share for each thread that is worth starting, and always at least one. A package is never
 * divided, because each thread that checks one of its files has to read all of them.
 */
export function sharesOf(inputs: readonly Input[], packageFolders: ReadonlySet<string>, cores: number): Input[][] {
  const packageOf = ({ path }: Input): string | undefined =>
    [...upwardsFrom(dirname(path))].find((folder) => packageFolders.has(folder));
  if (sourceFilesIn(inputs) < 2 * SOURCE_FILES_FOR_A_THREAD) return [[...inputs]];
  const packages = [...groupBy(inputs, packageOf).values()]
    .map((files) => ({ files, size: sourceFilesIn(files) }))
    .sort((a, b) => b.size - a.size);
  const besideLargest = packages.slice(1).reduce((sum, { size }) => sum + size, 0);
  const threads = Math.min(1 + Math.floor(besideLargest / SOURCE_FILES_FOR_A_THREAD), cores, MOST_THREADS);
  const shares = Array.from({ length: threads }, () => ({ files: new Array<Input>(), size: 0 }));
  for (const { files, size } of packages) {
    const lightest = shares.reduce((least, share) => (share.size < least.size ? share : least));
    lightest.files = lightest.files.concat(files);
    lightest.size += size;
  }
  return shares.map(({ files }) => files);
}
