import type { Folders, Item } from "./item";
import { lowerCase } from "./lower-case";

/** An absolute path: its drive, such as `c:`, or else "", and then the names of its folders and file. */
type Parts = [drive: string, ...names: string[]];

const DRIVE = /^[a-z]:(?=\/)/;

const UNCLEAR: [RegExp, string][] = [
  [/[*?]/, "it holds a wildcard"],
  [/:\/\//, "it looks like a URL"],
  [/^~[^/]/, "it starts with another user's home folder"],
  [/^\$/, "it starts with a variable"],
  // Servers trim white space and quotes from a path, and C ends one at a null, so each of these can name `.env`.
  [/^\s|\s$/, "it starts or ends with white space"],
  [/^["']|["']$/, "it starts or ends with a quote"],
  [/\p{Cc}/u, "it holds a control character"],
];

function respell(path: string): string {
  return lowerCase(path).replaceAll("\\", "/");
}

function walk(from: Parts, path: string): Parts {
  const place: Parts = [...from];
  for (const name of path.split("/")) {
    if (name === ".." && place.length > 1) place.pop();
    else if (name !== ".." && name !== "." && name !== "") place.push(name);
  }
  return place;
}

function absolute(path: string): Parts {
  const drive = DRIVE.exec(path)?.[0] ?? "";
  return walk([drive], path.slice(drive.length));
}

function locate(path: string, root: Parts, home: Parts): Parts {
  if (path.startsWith("~")) return walk(home, path.slice(1));
  return path.startsWith("/") || DRIVE.test(path) ? absolute(path) : walk(root, path);
}

/** A path under the project as `./…`, or under the home folder as `~/…`. Returns nothing for any other. */
function shortName(place: Parts, root: Parts, home: Parts): string | undefined {
  const isUnder = (folder: Parts): boolean => folder.every((name, depth) => name === place[depth]);
  if (isUnder(root) && !(isUnder(home) && home.length >= root.length)) return `./${place.slice(root.length).join("/")}`;
  return isUnder(home) ? `~/${place.slice(home.length).join("/")}` : undefined;
}

/**
 * Windows opens `.env` for `.env.` and `.env::$DATA`, and reads `c:.env` and `/users` from the current drive.
 * Each would give a file a second name, which a policy's globs would miss.
 */
function isWindowsAlias(path: string, root: Parts, home: Parts): boolean {
  const names = path.replace(DRIVE, "").split("/");
  if (names.some((name) => name !== "." && name !== ".." && /:|[. ]$/.test(name))) return true;
  return path.startsWith("/") && shortName(walk([root[0]], path), root, home) !== undefined;
}

export function pathItem(value: string, folders: Folders): Item {
  const path = respell(value);
  const unclear = UNCLEAR.find(([pattern]) => pattern.test(path))?.[1];
  if (unclear) return { unclear };
  const root = absolute(respell(folders.root));
  const home = absolute(respell(folders.home));
  if (root[0] !== "" && isWindowsAlias(path, root, home)) return { unclear: "Windows may read it as another path" };
  const place = locate(path, root, home);
  const name = shortName(place, root, home) ?? `${place[0]}/${place.slice(1).join("/")}`;
  return { name, text: name.replace(/^\.\//, "") };
}
