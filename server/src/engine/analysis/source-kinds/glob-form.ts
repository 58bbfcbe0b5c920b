import { isWildcard } from "../../base/glob";
import { type ArgumentKind, type Folders, isClear } from "../../monitor/items/item";
import { lowerCase } from "../../monitor/items/lower-case";
import { urlItem } from "../../monitor/items/url";

/**
 * Why a glob can match nothing: the argument's kind gives each item a name of a fixed form, and the glob has another.
 */
export interface Misfit {
  /** The reason, as a clause. */
  why: string;
  meant?: string;
  /** Whether `meant` covers the same values that the glob seems to, and no more. */
  isExact?: boolean;
}

const withSlashes = (path: string): string => path.replaceAll("\\", "/");

/**
 * The misfit of an absolute glob under the root or the home folder. Paths there are named `./…` or `~/…`, so it never
 * matches.
 */
export function misfitUnder(glob: string, { root, home }: Partial<Folders>): Misfit | undefined {
  const path = withSlashes(glob);
  const [deepest] = [
    { folder: home, short: "~/", role: "the home folder" },
    { folder: root, short: "./", role: "the project's root" },
  ]
    .flatMap(({ folder, ...rest }) => (folder ? { ...rest, folder: withSlashes(folder).replace(/\/$/, "") } : []))
    .filter(({ folder }) => folder !== "" && lowerCase(`${path}/`).startsWith(lowerCase(`${folder}/`)))
    .sort((a, b) => b.folder.length - a.folder.length);
  return (
    deepest && {
      why: `paths in ${deepest.role}, taken to be ${deepest.folder}, are named "${deepest.short}…"`,
      meant: deepest.short + path.slice(deepest.folder.length + 1),
    }
  );
}

function pathMisfit(glob: string, folders: Partial<Folders>): Misfit | undefined {
  if (/(^|[\\/])\.\.($|[\\/])/.test(glob)) return { why: 'a path is matched after each ".." is resolved' };
  const fromHome = /^(?:\$HOME|\$\{HOME\})(\/.*)/.exec(glob)?.[1];
  if (fromHome) return { why: 'paths in the home folder are named "~/…"', meant: `~${fromHome}` };
  if (/^(\$|~\w)|:\/\//.test(glob)) return { why: "such a path is always unclear" };
  const under = misfitUnder(glob, folders);
  if (under) return under;
  const tidy = withSlashes(glob).replace(/\/(\.?\/)+/g, "/");
  const isAnchored = /^([.~]?[/*?[]|[a-z]:|[a-z][*?[])/i.test(tidy);
  const anchored = isAnchored ? tidy : tidy === "." || tidy === "~" ? `${tidy}/` : `./${tidy}`;
  const meant = anchored.endsWith("/") && !/^([.~]|[a-z]:)?\/$/i.test(anchored) ? `${anchored}*` : anchored;
  if (meant === glob) return undefined;
  const why = isAnchored
    ? "a path is matched with single forward slashes, and none at its end"
    : 'a path is matched as "./…" in the project, "~/…" in the home folder, or else in full';
  return { why, meant, isExact: meant === anchored };
}

function urlMisfit(glob: string): Misfit | undefined {
  const outsideClasses = glob.replace(/\[.[^\]]*\]/g, "?");
  if (!/[/:@\s]|\.$|\P{ASCII}/u.test(outsideClasses)) return undefined;
  const [, host = "", rest] = /^(?:[^/]*:\/\/)?([^/:@]*?)\.?([/:@].*)?$/s.exec(glob) ?? [];
  const item = isWildcard(host) ? { name: host } : urlItem(host);
  const meant = isClear(item) && /^[!-~]*[a-z\d][!-~]*$/i.test(item.name) ? item.name : undefined;
  return { why: "a URL is matched by its host alone", meant, isExact: meant !== undefined && rest === "/*" };
}

function addressMisfit(glob: string): Misfit | undefined {
  const why = 'an address is matched as "local@domain"';
  const inBrackets = /<([^<>\s]+)>/.exec(glob)?.[1];
  if (/[<>,\s]/.test(glob.replace(/\[.[^\]]*\]/g, "?"))) return { why, meant: inBrackets };
  if (glob.startsWith("@")) return { why, meant: `*${glob}` };
  if (isWildcard(glob) || glob.includes("@")) return undefined;
  return { why, meant: glob.includes(".") ? `*@${glob}` : undefined };
}

function commandMisfit(glob: string): Misfit | undefined {
  if (/ (\|\|?|&&|>>?) |\S; /.test(glob))
    return { why: "each command of a line is matched on its own, without operators or redirections" };
  // Only an option's value is judged, since quotes elsewhere may be part of a word, as in a line of SQL.
  const meant = glob.replace(/(?<= -[\w-]+[ =])(["'])([^"']+)\1(?= |$)/g, "$2");
  return meant === glob ? undefined : { why: "a command is matched without its quotes", meant };
}

const MISFITS = { path: pathMisfit, url: urlMisfit, address: addressMisfit, command: commandMisfit };

export function misfitOf(glob: string, kind: ArgumentKind, folders: Partial<Folders>): Misfit | undefined {
  if (kind !== "command" && /\{[^{}]*,[^{}]*\}/.test(glob))
    return { why: "braces in a glob give no alternatives, so each needs a glob of its own" };
  return glob === "" ? undefined : MISFITS[kind](glob, folders);
}
