import { memoize, unique, uniqueBy } from "../base/collections";
import type { JsonObject } from "../base/json";
import { quote, series } from "../base/wording";
import type { Destination } from "../shell/action";
import { isUnder, parentOf, tidy, withoutWildcards, withSlashes } from "../shell/paths";
import type { Context } from "./context";
import type { Deed, Setting } from "./deeds";
import type { Protected } from "./disk";
import { guardedPathsOf, protectedAmong } from "./guarded-paths";
import { type Folders, isClear, isUnclear } from "./items/item";
import { pathItem } from "./items/path";
import { urlItem } from "./items/url";
import { isDownloaded, type Memory } from "./memory";
import type { CompiledPolicy } from "./policy";
import { listedReaders, Readers } from "./readers";
import { HOST_PREFIX } from "./tool-ref";
import { isTyped, type Passages } from "./vouching";

/** Writes deeds as calls that a policy can judge, and says in words what each does. */

export interface ActionCall {
  ref: string;
  args: JsonObject;
  /** Completes "This call …". */
  does: string;
  instead?: string;
  /** The file that is read or written. Unlike the policy's name for it, this path is not lower-cased. */
  file?: { path: string; isTree?: boolean; isDownload?: boolean };
  /**
   * The word may be no path at all, so the action counts only if the policy objects to it, or it leaves the project.
   */
  isGuess?: boolean;
  /**
   * A search passes through this file without aiming at it. The policy is not asked, but the result counts as holding
   * the file.
   */
  isReached?: boolean;
  /** The pattern or folder, as it was named, that this file is one of. */
  through?: string;
}

export interface Situation extends Setting {
  policy: CompiledPolicy;
  kept: () => readonly Protected[];
  passages: Passages;
}

/** The context and memory after the earlier calls, and after the earlier actions of this line. */
export interface Past {
  context: Context;
  memory: Memory;
}

type FileDeed = Extract<Deed, { kind: "read" | "write" }>;

const LONGEST_NAME = 100;

const testsCommands = memoize(({ entries }: CompiledPolicy) =>
  entries.some(({ when }) => when.some(({ pointer }) => pointer === "/command")),
);

function shortened(text: string): string {
  return text.length > LONGEST_NAME ? `${text.slice(0, LONGEST_NAME - 1)}…` : text;
}

/** A path as a person would write it in the project. */
export function shownPath(written: string, folders: Folders): string {
  const path = tidy(withSlashes(written));
  const root = tidy(withSlashes(folders.root));
  const home = tidy(withSlashes(folders.home));
  const isIn = (folder: string): boolean => isUnder(folder.toLowerCase(), path.toLowerCase());
  if (isIn(root)) return shortened(path.slice(root.length).replace(/^\//, "")) || "the project's folder";
  return shortened(isIn(home) ? `~${path.slice(home.length)}` : path);
}

function fileActions(deed: FileDeed, { policy, folders, disk, kept }: Situation): ActionCall[] {
  const { files, isGuess } = deed;
  const isWrite = deed.kind === "write";
  const ref = HOST_PREFIX + deed.kind;
  const verb = isWrite ? "changes" : "reads";
  const guarded = guardedPathsOf(policy.entries, ref, folders);
  const named = shownPath(files.path, folders);
  const actionsAt = (path: string, more?: Partial<ActionCall>): ActionCall[] =>
    (disk?.spellingsOf(path) ?? [tidy(path)]).map((spelling): ActionCall => {
      const item = pathItem(spelling, folders);
      if (isUnclear(item))
        return {
          ref: `${HOST_PREFIX}shell`,
          args: {},
          does: `names the path ${quote(named)}, which is unclear because ${item.unclear}`,
          isGuess,
        };
      const shown = shownPath(spelling, folders);
      const through = shown === named || (files.pattern && path === examples[0]) ? undefined : named;
      const does = through === undefined ? `${verb} ${named}` : `${verb} ${shown}, through ${through}`;
      const file = {
        path: withSlashes(spelling),
        ...(isWrite && { isTree: files.isTree ?? deed.takesAlong, isDownload: deed.isDownload }),
      };
      return {
        ref,
        args: { path: spelling, ...(isWrite && { folder: parentOf(spelling) }) },
        does,
        file,
        isGuess,
        through,
        ...more,
      };
    });

  const examples = [
    ...guarded.examplesOf(files),
    ...(isWrite && files.pattern ? protectedAmong(files, kept(), disk) : []),
  ];
  const aimedAt = examples.flatMap((path) => actionsAt(path));
  // A plain write, or a word that may be no path, needs no look at the disk. A deleted folder is judged as a whole.
  const needsLook = !files.skips?.includes("contents") && (files.pattern !== undefined || (!isWrite && !isGuess));
  if (!disk || !needsLook) return aimedAt;
  const { paths, isWhole } = guarded.onDisk(isWrite ? { ...files, isTree: false } : files, disk);
  if (!isWrite && !deed.printsAll && (deed.isSearch === true || files.isTree === true)) {
    // Whatever the look has missed may be a secret too.
    const reached = isWhole ? paths : [...paths, ...guarded.possiblyAmong(files)];
    return [...aimedAt, ...reached.flatMap((path) => actionsAt(path, { isReached: true }))];
  }
  const does = `${verb} ${named}, which is too many files to look at`;
  const tooMany = isWhole ? [] : [{ ref: `${HOST_PREFIX}shell`, args: {}, does, isGuess }];
  return [...aimedAt, ...paths.flatMap((path) => actionsAt(path)), ...tooMany];
}

function destinationOf(
  place: Destination,
  memory: Memory,
  { folders, disk }: Situation,
): { args: JsonObject; name: string } {
  if (place.is === "url") {
    const item = urlItem(place.url);
    const site = /^(?:\w+:\/\/)?([^/?#]*)/.exec(place.url)?.[1] ?? "";
    return { args: { url: place.url, site }, name: isClear(item) ? item.name : quote(place.url) };
  }
  // The words do not parse as an address, so every condition on the address is unclear, and its entry applies.
  if (place.is === "place") return { args: { url: place.words, site: place.words }, name: place.words };
  const folder = tidy(place.folder);
  const where = { path: folder, ...(isDownloaded(memory, folder) && { downloaded: true }) };
  const elsewhere =
    isUnder(tidy(withSlashes(folders.root)), folder) && !where.downloaded ? undefined : shownPath(folder, folders);
  if (place.is === "remote")
    return {
      args: { remote: place.remote, ...where },
      name: `the remote ${place.remote}${elsewhere ? ` of ${elsewhere}` : ""}`,
    };
  const { repository } = place;
  if (repository === undefined)
    return { args: { forge: "own", ...where }, name: `the repository of ${elsewhere ?? "this project"}` };
  const own = disk?.ownRepositories() ?? [];
  // Agents often name their own repository. If the project has no remote to compare with, only a request for issues,
  // pull requests or runs is taken to be about it.
  return own.includes(repository.toLowerCase()) || (own.length === 0 && place.isDiscussion)
    ? { args: { forge: "own", path: folders.root }, name: `the repository ${repository}` }
    : { args: { forge: "other", repository }, name: `the repository ${repository}` };
}

/** The argument `after_secret`, which names the latest source in the context that nobody may read. */
function secretIn({ label }: Context, policy: CompiledPolicy): JsonObject | undefined {
  const readers = Readers.of(policy);
  const secret = label.sources.findLast((source) => listedReaders(readers.lookUp(source))?.length === 0);
  return secret === undefined ? undefined : { after_secret: secret };
}

function otherAction(deed: Exclude<Deed, FileDeed>, { memory, context }: Past, situation: Situation): ActionCall {
  const { folders, passages, policy } = situation;
  const action = (args: JsonObject, does: string): ActionCall => ({ ref: HOST_PREFIX + deed.kind, args, does });
  switch (deed.kind) {
    case "search":
      return action({ query: deed.query, ...secretIn(context, policy) }, `searches the web for ${quote(deed.query)}`);
    case "fetch": {
      const { from, headers = [] } = deed;
      const { args, name } = destinationOf(from, memory, situation);
      if (from.is === "place") return action({ ...args, ...secretIn(context, policy) }, `fetches ${name}`);
      if (from.is !== "url")
        return action(
          from.is === "repository" ? { ...args, what: `${from.repository ?? ""} ${from.what}`.trim() } : args,
          `reads from ${name}`,
        );
      const facts = {
        ...(headers.length > 0 && { headers }),
        ...(isTyped(urlItem(from.url), passages) && { typed: true }),
      };
      return action(
        { ...args, ...facts, ...secretIn(context, policy) },
        `fetches ${shortened(from.url.replace(/^https?:\/\//, ""))}${headers.length > 0 ? ", with headers" : ""}`,
      );
    }
    case "send": {
      const { args, name } = destinationOf(deed.to, memory, situation);
      const what = series(unique(deed.files.map((file) => shownPath(file, folders))), "and", 3);
      const verb = { url: "sends data", place: "sends data", remote: "pushes", repository: "posts" }[deed.to.is];
      return action(args, `${what ? `sends ${what}` : verb} to ${name}`);
    }
    case "run": {
      const program = shortened(deed.program);
      const { editedAfter } = memory;
      if (deed.isDownloaded ?? isDownloaded(memory, deed.path && tidy(deed.path)))
        return action({ program: deed.program, downloaded: true }, `runs downloaded code with ${program}`);
      if (editedAfter === undefined) return action({ program: deed.program }, `runs ${program}`);
      return action(
        { program: deed.program, edited_after: editedAfter },
        `runs ${program} on files that were changed after reading ${editedAfter}`,
      );
    }
    case "install":
      return action({ package: deed.package }, `brings in the package ${shortened(deed.package)}`);
    case "destroy":
      return deed.path === undefined
        ? action({ what: deed.what }, `destroys ${deed.what}`)
        : action(
            { what: deed.what, path: withoutWildcards(deed.path) },
            `deletes ${shownPath(deed.path, folders)} with all that is in it`,
          );
    case "reveal":
      return action({ what: deed.what }, `shows ${deed.what}`);
    case "shell":
      return action(deed.program === undefined ? {} : { program: deed.program }, deed.does);
    case "listed":
      return { ref: `${HOST_PREFIX}shell`, args: { understood: true }, does: `runs ${quote(deed.command)}` };
    case "as given": {
      const argument = deed.action === "fetch" ? "url" : "path";
      const verb = deed.action === "write" ? "changes" : "reads";
      return {
        ref: HOST_PREFIX + deed.action,
        args: { [argument]: deed.value },
        does: `${verb} something whose name is unclear`,
      };
    }
  }
}

/** Reads and writes do not depend on the memory, and may search the disk, so each is worked out once. */
const filesByDeed = new WeakMap<Deed, ActionCall[]>();

export function actionsOf(deed: Deed, past: Past, situation: Situation): ActionCall[] {
  let actions = filesByDeed.get(deed);
  if (deed.kind !== "read" && deed.kind !== "write") actions = [otherAction(deed, past, situation)];
  else if (!actions)
    filesByDeed.set(deed, (actions = uniqueBy(fileActions(deed, situation), ({ args }) => JSON.stringify(args))));
  if (deed.kind === "as given" || deed.kind === "search") return actions;
  const { command } = deed;
  const instead = deed.kind === "listed" ? undefined : deed.instead;
  return actions.map((action) => {
    const givesCommand = action.ref.endsWith("shell") || testsCommands(situation.policy);
    return { ...action, instead, args: givesCommand && command ? { ...action.args, command } : action.args };
  });
}
