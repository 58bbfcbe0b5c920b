import type { Registry } from "../shell/description";

export interface FolderEntry {
  name: string;
  isFolder: boolean;
}

/** What a monitor can see of the machine on which the calls run. A simulation has none. Paths are absolute. */
export interface Disk {
  /** The path without `.` and `..`, followed by each other path that it reaches through a symbolic link. */
  spellingsOf(path: string): string[];
  exists(path: string): boolean;
  /** Returns an empty list for a file, or for a folder that cannot be read. */
  list(folder: string): FolderEntry[];
  /** Whether a `.gitignore` of the project covers it. A folder's path ends in a slash. */
  isIgnored(path: string): boolean;
  /** Whether the manifest or the requirements in a folder name a package. */
  listsPackage(folder: string, registry: Registry, name: string): boolean;
  /** The `owner/name` of each of the project's git remotes, in lower case. */
  ownRepositories(): string[];
}

/** A file or folder that enforcement depends on, and that no call may touch. */
export interface Protected {
  path: string;
  /** As it completes "It would touch …". */
  what: string;
}
