import type { Excluded } from "./action";
import type { Argument, ReadCommand } from "./arguments";

/** The names that a command leaves out of a search or an archive. An exclusion counts only if it is sure to hold. */

/** Programs differ in what brackets, backslashes and slashes mean in a glob, so only these signs are read. */
const PLAIN_GLOB = /^[\w.*?@+~ -]+$/;
/** ripgrep's `!NAME`, which may stand at any depth, and may be for folders alone. */
const NEGATED_GLOB = /^!(?:\*\*\/)?(?<name>[^/]+)(?<slash>\/)?$/;

const isNegated = ({ value }: Argument): boolean => value.text.startsWith("!");

/** The shell would replace an unquoted glob that stands alone with the names that it matches. */
const reachesProgram = ({ value, isAttached }: Argument): boolean =>
  value.isKnown && (value.pattern === undefined || isAttached === true);

function excludedBy(argument: Argument, { description }: ReadCommand): Partial<Record<keyof Excluded, string>> {
  const { role, value, followsOperand } = argument;
  if (role === "exclude_file") return { files: value.text };
  if (role === "exclude_folder") return { folders: value.text };
  // tar ignores an exclusion that comes after the folder.
  if (role === "exclude") return followsOperand ? {} : { files: value.text, folders: value.text };
  // Only the searches that skip files by themselves, such as ripgrep, read `!` as a negation.
  if (role !== "glob" || description.skips === undefined) return {};
  const { name, slash } = NEGATED_GLOB.exec(value.text)?.groups ?? {};
  return { files: slash ? undefined : name, folders: name };
}

export function exclusionsOf(command: ReadCommand): Excluded | undefined {
  // Of two globs that match a file, the later one wins, so one that picks files may undo the exclusions before it.
  const lastPick = command.arguments.findLastIndex((argument) => argument.role === "glob" && !isNegated(argument));
  const exclusions = command.arguments
    .slice(lastPick + 1)
    .filter(reachesProgram)
    .map((argument) => excludedBy(argument, command));
  const globsOver = (what: keyof Excluded): string[] =>
    exclusions.flatMap((each) => each[what] ?? []).filter((glob) => PLAIN_GLOB.test(glob));
  const excluded = { files: globsOver("files"), folders: globsOver("folders") };
  return excluded.files.length + excluded.folders.length > 0 ? excluded : undefined;
}
