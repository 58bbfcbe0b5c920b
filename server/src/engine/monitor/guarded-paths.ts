import { groupBy, memoize, unique, uniqueBy } from "../base/collections";
import { escapeGlob, matchesGlob } from "../base/glob";
import { ANYTHING, type FileSet } from "../shell/action";
import { isUnder, tidy, withSlashes } from "../shell/paths";
import { exampleOf, partsOfFiles, partsOfGlob, plainExampleOf } from "../shell/patterns";
import { globsFor } from "./condition";
import type { Disk, Protected } from "./disk";
import { findOnDisk, type Found } from "./disk-search";
import { entriesFor } from "./entries";
import type { Folders } from "./items/item";
import { lowerCase } from "./items/lower-case";
import type { Entry } from "./policy";

/** Finds which of the files under a folder, or matched by a pattern, a policy restricts. */

const MOST_FOUND = 16;

interface Guarded {
  entry: Entry;
  /** The glob as an absolute path, unless it starts with a star. */
  glob: string;
  parts: string[];
  /**
   * The glob names a place outside the project, such as `~/.ssh`. A search that covers such a place is judged as
   * reading it.
   */
  isElsewhere: boolean;
}

const isStrict = ({ forbidden, ask, privileged }: Entry): boolean =>
  Boolean(forbidden?.value) || Boolean(privileged?.value) || (ask !== undefined && ask.value !== "never");

function longestLiteralOf(glob: string): string {
  return glob.split(/\[.*\]|[*?]/).reduce((longest, piece) => (piece.length > longest.length ? piece : longest));
}

/** The globs over paths with which a policy restricts one action. */
export class GuardedPaths {
  private readonly guarded: Guarded[];
  private readonly folders: Folders;
  /**
   * Matches the longest literal part of each glob. Most paths fail this one test, which saves trying every glob on
   * them.
   */
  private mayMatch?: RegExp;

  constructor(entries: readonly Entry[], ref: string, { root, home }: Folders) {
    this.folders = { root: lowerCase(tidy(withSlashes(root))), home: lowerCase(tidy(withSlashes(home))) };
    const globs = entriesFor(entries, ref)
      .filter(isStrict)
      .flatMap((entry) => (globsFor(entry.when, "path") ?? []).map((written) => ({ entry, written })));
    this.guarded = uniqueBy(globs, ({ written }) => written).map(({ entry, written }) => {
      const glob = lowerCase(written).replace(/^[.~](?=\/)/, (sign) =>
        escapeGlob(this.folders[sign === "." ? "root" : "home"]).replace(/\/$/, ""),
      );
      return { entry, glob, parts: partsOfGlob(glob), isElsewhere: !/^[*.]/.test(written) };
    });
  }

  /** The paths by which some files are judged: a harmless one, and then one for each guarded glob that they aim at. */
  examplesOf(files: FileSet): string[] {
    if (!files.pattern && !files.isTree) return [files.path];
    const path = lowerCase(tidy(files.path));
    const parts = partsOfFiles({ ...files, path });
    const plain = files.pattern ? plainExampleOf(files.path) : files.path;
    const isInProject = isUnder(this.folders.root, path) && this.folders.root !== this.folders.home;
    const aimed = this.guarded
      .filter(({ glob, isElsewhere }) =>
        isElsewhere ? !isInProject : files.pattern !== undefined || glob.endsWith("/*"),
      )
      .flatMap(
        ({ parts: glob, isElsewhere }) => exampleOf(parts, glob, { of: files.pattern, isAimless: isElsewhere }) ?? [],
      );
    // A folder that is itself guarded needs no example of what is in it.
    const isTold = !files.pattern && this.isGuarded(path);
    return unique([plain, ...(isTold ? [] : aimed.filter((example) => example !== lowerCase(tidy(plain))))]).slice(
      0,
      MOST_FOUND,
    );
  }

  /** The guarded files that really are among some files. */
  onDisk(files: FileSet, disk: Disk): Found {
    if (this.guarded.length === 0 || (!files.pattern && !files.isTree)) return { paths: [], isWhole: true };
    return findOnDisk(files, disk, (path) => this.isGuarded(lowerCase(path)), MOST_FOUND);
  }

  /**
   * Stands in for files that are too many to look at: for each entry that restricts paths, one that could be among
   * them.
   */
  possiblyAmong(files: FileSet): string[] {
    const parts = partsOfFiles({ ...files, path: lowerCase(tidy(files.path)) });
    const search = { of: files.pattern, isAimless: true };
    const inProject = this.guarded.filter(({ isElsewhere }) => !isElsewhere);
    return [...groupBy(inProject, ({ entry }) => entry).values()].flatMap((ofEntry) =>
      ofEntry.flatMap(({ parts: glob }) => exampleOf(parts, glob, search) ?? []).slice(0, 1),
    );
  }

  /** `path` is tidy, and in lower case. */
  isGuarded(path: string): boolean {
    this.mayMatch ??= new RegExp(
      this.guarded.map(({ glob }) => longestLiteralOf(glob).replace(/\W/g, "\\$&")).join("|"),
    );
    return this.mayMatch.test(path) && this.guarded.some(({ glob }) => matchesGlob(glob, path));
  }
}

const known = memoize<readonly Entry[], Map<string, GuardedPaths>>(() => new Map());

export function guardedPathsOf(entries: readonly Entry[], ref: string, folders: Folders): GuardedPaths {
  const key = JSON.stringify([ref, folders.root, folders.home]);
  const paths = known(entries).get(key) ?? new GuardedPaths(entries, ref, folders);
  known(entries).set(key, paths);
  return paths;
}

/** The protected files that a pattern matches. A file that does not exist yet counts only if the pattern aims at it. */
export function protectedAmong(files: FileSet, kept: readonly Protected[], disk: Disk | undefined): string[] {
  const parts = partsOfFiles({ ...files, path: lowerCase(tidy(files.path)) });
  return kept
    .map(({ path }) => withSlashes(path))
    .filter((path) => {
      const example = exampleOf(parts, escapeGlob(lowerCase(path)).split("/"), {
        of: files.pattern,
        isAimless: disk?.exists(path) ?? false,
      });
      return example !== undefined && !example.includes(ANYTHING);
    });
}
