/** What a shell line does, before any policy has looked at it. */

/** The files that one word names. */
export interface FileSet {
  /** Absolute, with forward slashes. For a pattern it is a glob, in which `**` is any number of folders. */
  path: string;
  /** Who expands the pattern. A shell's wildcard skips names that start with a dot, and a program's own does not. */
  pattern?: "shell" | "program";
  /** If the path is a folder, all that lies under it is meant too. */
  isTree?: boolean;
  /** What a search leaves out. */
  skips?: readonly Skipped[];
  /** What the command tells its program to pass over, within the folders that it walks. */
  excludes?: Excluded;
}

/** Globs over single names. */
export interface Excluded {
  files: readonly string[];
  folders: readonly string[];
}

export type Skipped = "hidden" | "ignored" | "contents";

/**
 * Who is at the other end: a site, a place that only words describe, a git remote by its name, or a repository on a
 * forge.
 */
export type Destination =
  | { is: "url"; url: string }
  | { is: "place"; words: string }
  | { is: "remote"; remote: string; folder: string }
  | { is: "repository"; repository?: string; folder: string; what: string; isDiscussion?: boolean };

export interface Read {
  kind: "read";
  files: FileSet;
  /** A search takes only what matches, so merely reaching a secret file does not forbid it. */
  isSearch?: boolean;
  /** The call's result holds all that the search takes, just as the search printed it. */
  showsMatches?: boolean;
  /** Every file of the tree is printed whole, as by `tar cf - .`, so reaching a secret file shows it. */
  printsAll?: boolean;
  /** The folder in which the command runs, and from which the names in a search's output start. */
  folder?: string;
  /** The word may be no path at all. */
  isGuess?: boolean;
}

export type Deed =
  | Read
  /**
   * `takesAlong` is for a tool that mostly changes one file, but could move or delete a folder with all that it holds.
   */
  | { kind: "write"; files: FileSet; isDownload?: boolean; isGuess?: boolean; takesAlong?: boolean }
  | { kind: "fetch"; from: Destination; headers?: string[] }
  /** `files` are those whose contents are known to go along. */
  | { kind: "send"; to: Destination; files: readonly string[] }
  /** `path` is the script, or else the folder whose code is run. */
  | { kind: "run"; program: string; path?: string; isDownloaded?: boolean }
  | { kind: "install"; package: string }
  | { kind: "destroy"; what: string; path?: string }
  | { kind: "reveal"; what: string }
  /**
   * Something that is not understood. `does` completes "It …". `program` is set if only that program's effects are
   * unknown.
   */
  | { kind: "shell"; does: string; program?: string };

export type Action = Deed & {
  /** The simple command that does it. */
  command?: string;
  /** A safer way to the same end, as a sentence. */
  instead?: string;
};

/** Stands in a name for a part that is not known and cannot matter, such as a commit's hash or what `*` matches. */
export const ANYTHING = "…";
