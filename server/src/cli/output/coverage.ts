import { type Coverage, describeUnread, isInputAtFault, mayHideTools, type Unread } from "../../engine/base/unread";
import { count } from "../../engine/base/wording";
import { complain, Exit, shown } from "./terminal";

interface Strictness {
  /** Which of the things left unread keep a command from passing. */
  failsOn: (part: Unread) => boolean;
  /** A large server has hundreds of unknown details, which would bury the answer. */
  mostDetails: number;
}

/** For a command that reports an absence, such as no looser change. One unread tool could make that report wrong. */
export const NEEDS_EVERY_TOOL: Strictness = { failsOn: mayHideTools, mostDetails: 5 };
/** For a command whose answer about the tools that were read stays right if others were missed. */
export const NEEDS_SOUND_INPUT: Strictness = { failsOn: isInputAtFault, mostDetails: Infinity };

/** Names the unread tools without failing. A policy treats them as unknown tools, which is safe. */
export function nameMissingTools(unread: readonly Unread[]): void {
  for (const part of unread.filter(mayHideTools)) complain(describeUnread(part, shown));
}

/** The last step of a command that reads tools: it names what was left unread, and gives the exit status. */
export function conclude({ unread }: Coverage, { failsOn, mostDetails }: Strictness, otherwise = Exit.Passed): Exit {
  const details = unread.filter((part) => !mayHideTools(part));
  for (const part of details.slice(0, mostDetails)) complain(describeUnread(part, shown));
  if (details.length > mostDetails)
    complain(`--format json lists ${count(details.length - mostDetails, "more such detail")}`);
  nameMissingTools(unread);
  return otherwise === Exit.Passed && unread.some(failsOn) ? Exit.Unable : otherwise;
}

export function unreadAsJson({ unread }: Coverage): Unread[] {
  return unread.map((part) => ({ ...part, path: shown(part.path) }));
}
