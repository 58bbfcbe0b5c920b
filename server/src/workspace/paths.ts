import { homedir, tmpdir } from "node:os";
import { dirname, isAbsolute, relative, sep } from "node:path";

export function isWithin(folder: string, path: string): boolean {
  const route = relative(folder, path);
  return route !== ".." && !route.startsWith(`..${sep}`) && !isAbsolute(route);
}

/** A folder and those above it, nearest first. */
export function* upwardsFrom(folder: string): Generator<string> {
  yield folder;
  const parent = dirname(folder);
  if (parent !== folder) yield* upwardsFrom(parent);
}

/** False for the root, the home folders and the temporary folder, even if a stray package.json or .git lies there. */
export function mayBeProject(folder: string): boolean {
  return dirname(folder) !== folder && ![homedir(), dirname(homedir()), tmpdir()].includes(folder);
}

export function toSlashes(path: string): string {
  return path.split(sep).join("/");
}

export function pathFrom(folder: string, path: string): string {
  return toSlashes(relative(folder, path)) || ".";
}

/** A path as it is shown: relative if it is under the working directory. */
export function shown(path: string): string {
  return isWithin(process.cwd(), path) ? pathFrom(process.cwd(), path) : toSlashes(path);
}
