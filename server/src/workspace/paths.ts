import { dirname, isAbsolute, relative, sep } from "node:path";

export function isWithin(folder: string, path: string): boolean {
  const route = relative(folder, path);
  return route !== ".." && !route.startsWith(`..${sep}`) && !isAbsolute(route);
}

/** A folder and those above it, nearest first. */
export function* upwardsFrom(folder: string): Generator<string> {
  for (let current = folder, previous = ""; current !== previous; [previous, current] = [current, dirname(current)])
    yield current;
}

export function toSlashes(path: string): string {
  return path.split(sep).join("/");
}
