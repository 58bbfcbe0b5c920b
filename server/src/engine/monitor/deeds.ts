import { memoize } from "../base/collections";
import { escapeGlob, matchesGlob } from "../base/glob";
import { asList, child, type Json, parsePointer } from "../base/json";
import type { Action, FileSet } from "../shell/action";
import { bracesOf } from "../shell/expand";
import { absolute, lastName, narrowed, withSlashes } from "../shell/paths";
import { Programs } from "../shell/programs";
import { type LoweredLine, lowerLine } from "../shell/walk";
import type { Call, ResolvedCall } from "./call";
import type { Disk } from "./disk";
import { entriesFor } from "./entries";
import { type Folders, isUnclear } from "./items/item";
import { pathItem } from "./items/path";
import { valuesAt } from "./items/pointer";
import type { CompiledPolicy } from "./policy";
import { HOST_PREFIX } from "./tool-ref";

/**
 * Works out the deeds of a call: what it reads, writes, fetches or runs. They come from a shell line, from the
 * arguments of the host's other tools, or from the paths that any tool is given.
 */

export type Deed =
  | Action
  /**
   * An unclear path or address. It is handed to the policy unchanged, so that every condition on it counts as unclear.
   */
  | { kind: "as given"; action: "read" | "write" | "fetch"; value: Json }
  | { kind: "search"; query: Json }
  /** A command that is understood, but that an entry of the policy may single out with `when: {command: …}`. */
  | { kind: "listed"; command: string };

export interface Setting {
  folders: Folders;
  disk?: Disk;
}

/** Each file that a line reads joins the context, so the time to judge a line grows with the square of its deeds. */
const MOST_DEEDS = 2000;

const programsOf = memoize(({ programs }: CompiledPolicy) => new Programs(programs));

/** The first word of each glob with which a policy picks shell commands. */
const listedProgramsOf = memoize(({ entries }: CompiledPolicy) =>
  entriesFor(entries, `${HOST_PREFIX}shell`)
    .flatMap(({ when }) => when.find(({ pointer }) => pointer === "/command")?.globs ?? [])
    .map((glob) => glob.split(" ")[0] ?? ""),
);

function listedIn({ commands }: LoweredLine, policy: CompiledPolicy): Deed[] {
  const globs = listedProgramsOf(policy);
  return commands.flatMap(({ program, command }) => {
    // A glob that starts with a star may be about any word of the command.
    const isListed = (name: string): boolean => globs.some((glob) => glob.startsWith("*") || matchesGlob(glob, name));
    if (isListed(program)) return { kind: "listed" as const, command };
    return isListed(lastName(program))
      ? { kind: "listed" as const, command: command.replace(program, lastName(program)) }
      : [];
  });
}

/** The folder in which a call runs. Returns nothing if its `cwd` cannot be read. */
export function folderOf(args: Json | undefined, { root, home }: Folders): string | undefined {
  const cwd = child(args, "cwd") ?? root;
  return typeof cwd === "string" ? absolute(withSlashes(cwd), withSlashes(root), withSlashes(home)) : undefined;
}

function ofLine(args: Json | undefined, { folders, disk }: Setting, policy: CompiledPolicy): Deed[] {
  const command = child(args, "command");
  if (typeof command !== "string")
    return [{ kind: "shell", does: "gives a command that cannot be read, such as PowerShell" }];
  const line = lowerLine(command, folderOf(args, folders), {
    root: withSlashes(folders.root),
    home: withSlashes(folders.home),
    programs: programsOf(policy),
    exists: disk && ((path) => disk.exists(path)),
    listsPackage: disk && ((folder, registry, name) => disk.listsPackage(folder, registry, name)),
  });
  const excess: Deed[] =
    line.actions.length > MOST_DEEDS ? [{ kind: "shell", does: "does more than can be judged" }] : [];
  return [...line.actions.slice(0, MOST_DEEDS), ...excess, ...listedIn(line, policy)];
}

/** The files that a tool's argument names. Returns nothing if the path is unclear for any reason but a wildcard. */
function filesIn(value: Json, folder: string | undefined, folders: Folders): FileSet[] | undefined {
  if (typeof value !== "string" || isUnclear(pathItem(value.replace(/[*?]/g, "x"), folders))) return undefined;
  const variants = value.includes("{") ? bracesOf(value) : [value];
  const files = [...new Set([value, ...(variants ?? [])])].map((variant): FileSet | undefined => {
    const home = withSlashes(folders.home);
    const isPattern = /[*?]/.test(variant);
    const path = isPattern
      ? absolute(withSlashes(variant), folder && escapeGlob(folder), escapeGlob(home))
      : absolute(withSlashes(variant), folder, home);
    return path === undefined ? undefined : { path, pattern: isPattern ? "program" : undefined };
  });
  // Some hosts read brackets as a class of characters.
  const asClass = files.flatMap((each) =>
    each && !each.pattern && /\[.+\]/.test(lastName(each.path)) ? { ...each, pattern: "program" as const } : [],
  );
  return variants && files.every((each) => each !== undefined) ? [...files, ...asClass] : undefined;
}

/** An argument's values. A missing one becomes an unclear value, or else the call would slip past every condition. */
function valuesOf(args: Json | undefined, name: string): Json[] {
  const values = asList(child(args, name)).filter(
    (value) => value !== null && (typeof value !== "string" || value.trim() !== ""),
  );
  return values.length > 0 ? values : [{ unclear: "not found in the call" }];
}

function ofRead(args: Json | undefined, { folders }: Setting): Deed[] {
  const folder = folderOf(args, folders);
  const globs = asList(child(args, "glob"))
    .filter((glob) => typeof glob === "string")
    // A host may take several globs in one text.
    .flatMap((glob) => (bracesOf(glob) ?? ["*", ".*"]).flatMap((each) => each.split(/[\s,]+/)))
    .filter((glob) => glob !== "" && !glob.startsWith("!"));
  const pickedBy = (files: FileSet, glob: string): FileSet[] =>
    /^([\\/]|~|[a-z]:|\.\.)/i.test(glob) ? (filesIn(glob, files.path, folders) ?? []) : [narrowed(files, glob)];
  return valuesOf(args, "path").flatMap((value): Deed[] => {
    const named = filesIn(value, folder, folders);
    if (!named) return [{ kind: "as given", action: "read", value }];
    // A list of names shows no contents, so it reaches no secret.
    if (child(args, "names_only") === true)
      return named.map((files) => ({ kind: "read", files: { ...files, skips: ["contents"] } }));
    const all = named.flatMap((files) =>
      globs.length === 0 ? { ...files, isTree: true } : [files, ...globs.flatMap((glob) => pickedBy(files, glob))],
    );
    return all.map((files) => ({
      kind: "read",
      files: { ...files, skips: ["ignored"] },
      isSearch: true,
      showsMatches: true,
    }));
  });
}

function ofWrite(args: Json | undefined, { folders }: Setting): Deed[] {
  return valuesOf(args, "path").map((value): Deed => {
    const [files] = filesIn(value, folderOf(args, folders), folders) ?? [];
    return files && !files.pattern
      ? { kind: "write", files, takesAlong: true }
      : { kind: "as given", action: "write", value };
  });
}

function ofFetch(args: Json | undefined): Deed[] {
  return valuesOf(args, "url").map((url): Deed => {
    if (typeof url !== "string") return { kind: "as given", action: "fetch", value: url };
    const parsed = /^\s*file:/i.test(url) && URL.canParse(url) ? new URL(url) : undefined;
    if (!parsed) return { kind: "fetch", from: { is: "url", url } };
    const path = new URLSearchParams(`path=${parsed.pathname.replace(/[+&]/g, encodeURIComponent)}`).get("path") ?? "";
    return { kind: "read", files: { path: path.replace(/^\/(?=[a-z]:)/i, "") } };
  });
}

const BY_TOOL = new Map<string, (args: Json | undefined, setting: Setting, policy: CompiledPolicy) => Deed[]>([
  [`${HOST_PREFIX}shell`, ofLine],
  [`${HOST_PREFIX}read`, ofRead],
  [`${HOST_PREFIX}write`, ofWrite],
  [`${HOST_PREFIX}fetch`, ofFetch],
  [`${HOST_PREFIX}search`, (args) => [{ kind: "search", query: child(args, "query") ?? null }]],
]);

/** Returns nothing for a tool whose calls are not taken apart, such as an MCP tool. */
export function deedsOf({ ref, args }: Call, policy: CompiledPolicy, setting: Setting): Deed[] | undefined {
  return BY_TOOL.get(ref)?.(args, setting, policy);
}

/** Any other tool may read, or change, each file that one of its arguments of kind `path` names. */
export function deedsInArguments(call: ResolvedCall, { folders }: Setting): Deed[] {
  const pointers = [...call.arguments.kinds].flatMap(([pointer, kind]) => (kind === "path" ? pointer : []));
  return pointers.flatMap((pointer) => {
    const values = valuesAt(call.args, parsePointer(pointer)).filter(
      (value) => typeof value !== "string" || value.trim() !== "",
    );
    // If the call spells the key in another case, no value is found here, although the server may still read one.
    const isHidden = call.arguments.read(pointer).items.length > values.length;
    return [...values, ...(isHidden ? [{ unclear: pointer }] : [])].flatMap(
      (value): Deed[] =>
        filesIn(value, withSlashes(folders.root), folders)?.flatMap((files): Deed[] => [
          { kind: "read", files, isSearch: true },
          { kind: "write", files, takesAlong: true },
        ]) ?? [{ kind: "as given", action: "write", value }],
    );
  });
}
