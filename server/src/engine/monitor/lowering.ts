import { uniqueBy } from "../base/collections";
import { asList, isObject, type Json } from "../base/json";
import { absolute, isUnder, lastName, tidy, withSlashes } from "../shell/paths";
import { type ActionCall, actionsOf, type Situation } from "./actions";
import type { Call, ResolvedCall } from "./call";
import { absorb, type Context } from "./context";
import { type Decided, type DecidedAction, withRulings } from "./decide";
import { type Deed, folderOf, type Setting } from "./deeds";
import { isClear } from "./items/item";
import { pathItem } from "./items/path";
import { BOTTOM, join } from "./label";
import { type Mark, isDownloaded, type Memory, withMarks } from "./memory";
import { refusal, touchedBy } from "./protection";
import type { ResultLabel } from "./result-label";
import { namedInResult, namesItsFiles, textOfResult } from "./search-results";
import { HOST_PREFIX } from "./tool-ref";

/**
 * Judges a call by its actions, one after another, so that a line which reads and then sends is caught within itself.
 */

const READ = `${HOST_PREFIX}read`;
const WRITE = `${HOST_PREFIX}write`;

/** How the monitor decides and labels a single action. */
export interface Judge {
  decide(action: ActionCall, context: Context): Decided;
  labelOf(action: ActionCall): ResultLabel;
}

export interface Lowered {
  actions: DecidedAction[];
  /** The label of each action's result, and of each file that a search reached. */
  results: ResultLabel[];
  marks: Mark[];
}

/**
 * Replaces the `path` of a read or write with every path that it reaches through links, so that the policy judges them
 * all.
 */
export function withSpellings({ ref, args }: Call, { folders, disk }: Setting): Json | undefined {
  if ((ref !== READ && ref !== WRITE) || !isObject(args) || args.path === undefined || !(disk ?? args.cwd)) return args;
  const paths = asList(args.path).flatMap((value): Json[] => {
    const isPath = typeof value === "string" && value.trim() !== "" && isClear(pathItem(value, folders));
    const path = isPath ? absolute(withSlashes(value), folderOf(args, folders), withSlashes(folders.home)) : undefined;
    return path === undefined ? [isPath ? { unclear: value } : value] : (disk?.spellingsOf(path) ?? [path]);
  });
  return { ...args, path: paths.length === 1 ? (paths[0] ?? null) : paths };
}

function protecting(decided: Decided, { ref, file, through }: ActionCall, { kept, folders }: Situation): Decided {
  if (ref !== WRITE || kept().length === 0) return decided;
  const touched = file && touchedBy(file, kept(), folders);
  if (file && !touched) return decided;
  const why = touched
    ? `That would touch ${touched.what}.`
    : `A path that is unclear could name one of the guard's files.`;
  const ruling = {
    ...refusal(why),
    instead:
      touched &&
      (through
        ? "Name a folder or an extension that leaves it out."
        : "Only the user changes it. Tell them what it needs."),
  };
  return { ...decided, verdict: withRulings(decided.verdict, [ruling]) };
}

function marksOf({ ref, file, isGuess }: ActionCall, result: ResultLabel): Mark[] {
  const download: Mark[] = file?.isDownload ? [{ is: "download", path: tidy(file.path) }] : [];
  return [...(result.marks ?? []), ...(ref === WRITE && !isGuess ? [{ is: "edit" as const }, ...download] : [])];
}

/** With `decides: false`, only the labels are worked out, and no action is decided. */
export function judgeDeeds(
  call: ResolvedCall,
  deeds: readonly Deed[],
  start: { context: Context; memory: Memory },
  { situation, judge, decides }: { situation: Situation; judge: Judge; decides: boolean },
): Lowered {
  const lowered: Lowered = { actions: [], results: [], marks: [] };
  const context = { ...start.context, arrivals: [...start.context.arrivals] };
  const root = tidy(withSlashes(situation.folders.root));
  const seen = new Set<string>();
  let { memory } = start;

  function take(action: ActionCall): void {
    const key = JSON.stringify([
      action.ref,
      action.args,
      action.file?.isTree,
      action.file?.isDownload,
      action.isReached,
      context.label.sources.length,
      memory.latestOutside,
    ]);
    if (seen.has(key)) return;
    seen.add(key);
    const decided =
      decides && !action.isReached ? protecting(judge.decide(action, { ...context }), action, situation) : undefined;
    const isIdle = action.isGuess && (action.ref !== READ || isUnder(root, tidy(action.file?.path ?? root)));
    if (decided && !(isIdle && decided.verdict.decision === "allow")) lowered.actions.push({ action, decided });
    if (isIdle) return;
    const result = judge.labelOf(action);
    const marks = marksOf(action, result);
    lowered.results.push(result);
    lowered.marks.push(...marks);
    absorb(context, result.label, { step: call.step, name: call.callee.name });
    memory = withMarks(memory, marks, call.step);
  }

  // Any shell line may show the names of the project's files, so its result is labelled as a read of the project.
  if (call.ref === `${HOST_PREFIX}shell`) take({ ref: READ, args: { path: root }, does: "", isReached: true });
  const shown = textOfResult(call);
  const isAllNamed = shown !== undefined && namesItsFiles(deeds, shown);
  /** The commands that read a downloaded file. What such a command writes counts as downloaded too. */
  const copying = new Set<string | undefined>();
  for (const deed of deeds) {
    const isRead = deed.kind === "read";
    if (isRead && !deed.isGuess && isDownloaded(memory, tidy(deed.files.path))) copying.add(deed.command);
    const copiesDownload = deed.kind === "write" && copying.has(deed.command);
    const showsAllItTakes = isRead && deed.showsMatches && isAllNamed;
    for (const action of actionsOf(deed, { context, memory }, situation)) {
      const { file, isReached } = action;
      // The search showed nothing of a file that its result does not name.
      if (isReached && showsAllItTakes && file && !shown.includes(lastName(file.path))) continue;
      const isCopy = copiesDownload && file && tidy(file.path) !== root;
      take(isCopy ? { ...action, file: { ...file, isDownload: true } } : action);
    }
  }
  for (const deed of namedInResult(call, deeds, shown ?? "", situation))
    for (const action of actionsOf(deed, { context, memory }, situation)) take({ ...action, isReached: true });
  const isNew = ({ action, decided }: DecidedAction): string =>
    JSON.stringify([action.ref, action.does, decided.verdict.decision, decided.answers]);
  return { ...lowered, actions: uniqueBy(lowered.actions, isNew) };
}

export function joinResults(results: readonly ResultLabel[], marks: Mark[]): ResultLabel {
  const label = results.reduce((all, result) => join(all, result.label), BOTTOM);
  const sentences = (of: (result: ResultLabel) => ResultLabel["integrity"]): ResultLabel["integrity"] =>
    uniqueBy(results.flatMap(of), ({ text }) => text).slice(0, 8);
  return {
    label,
    integrity: sentences((result) => (result.label.integrity === label.integrity ? result.integrity : [])),
    confidentiality: sentences((result) => result.confidentiality),
    claimedUntrusted: results.some(({ claimedUntrusted }) => claimedUntrusted),
    marks: uniqueBy(marks.toReversed(), (mark) => JSON.stringify(mark)).reverse(),
  };
}
