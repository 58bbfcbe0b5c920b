import { dirname } from "node:path";
import { createInterface } from "node:readline/promises";
import { type Command, InvalidArgumentError } from "commander";
import { applyAllowance } from "../allowing/apply";
import { type StoppedCall, stoppedCallsIn } from "../allowing/logged-calls";
import { type Suggested, type Suggestions, suggestionsFor } from "../allowing/suggestions";
import { whyNotTheUser } from "../allowing/user-only";
import { type Offer, offerOf } from "../engine/analysis/allowance/offer";
import { unique } from "../engine/base/collections";
import { count, series, visible } from "../engine/base/wording";
import type { Files } from "../engine/formats/files/files";
import type { FlowPolicy } from "../engine/formats/flow/policy";
import { type ConversationSummary, listConversations } from "../guard/history";
import { realPath } from "../guard/real-paths";
import { stateFolder } from "../guard/state-folder";
import { loadPolicyFile } from "../workspace/load-policy";
import { isWithin } from "../workspace/paths";
import { Workspace } from "../workspace/workspace";
import { colors, complain, Exit, print, shown, wrapped } from "./output/terminal";
import { exitsWith, formatOption } from "./program";

const MOST_EXAMPLES = 3;

interface Loaded {
  policy: FlowPolicy;
  files: Files;
}

/** A suggestion with all that is shown of it. */
interface Described extends Offer {
  calls: number;
  denials: number;
  conversations: number;
  /** What some of those calls did. */
  examples: string[];
  /** Why the first of them was stopped. */
  reasons: string[];
}

interface Report {
  policy: string;
  stopped: number;
  allowedAlready: number;
  suggestions: Described[];
  /** How many rarer suggestions are not shown. */
  more: number;
  withoutEdit: { calls: number; why: string; examples: string[] }[];
}

async function load(path: string): Promise<Loaded> {
  const workspace = new Workspace([dirname(path)]);
  await workspace.loadGrammarsFor([path]);
  return { policy: loadPolicyFile(path, workspace), files: workspace.files() };
}

function examplesOf(calls: readonly StoppedCall[]): string[] {
  const what = ({ entry: { judgement, ref } }: StoppedCall): string => visible(judgement.risk ?? `calls ${ref}`);
  return unique(calls.map(what)).slice(0, MOST_EXAMPLES);
}

function describe({ allowance, calls }: Suggested, { policy, files }: Loaded): Described {
  return {
    calls: calls.length,
    denials: calls.filter(({ entry }) => entry.judgement.verdict.decision === "deny").length,
    conversations: unique(calls.map(({ before }) => before.id)).length,
    examples: examplesOf(calls),
    reasons: (calls[0]?.entry.judgement.verdict.failures ?? []).map(({ reason, ruling }) =>
      visible(`${reason}: ${ruling?.text}`),
    ),
    ...offerOf(allowance, policy, files),
  };
}

function suggestionText(described: Described, number: number): string {
  const { calls, denials, conversations, examples, reasons, edits, alsoAllows, liftsTaint } = described;
  const stops = [
    calls > denials ? count(calls - denials, "question") : [],
    denials > 0 ? count(denials, "denial") : [],
  ];
  return [
    colors.bold(`${number}. ${edits.map(({ title }) => title).join("\n   ")}`),
    wrapped(`${series(stops.flat())} in ${count(conversations, "conversation")}: it ${series(examples, "or")}.`, 3),
    ...reasons.map((reason) => colors.dim(wrapped(reason, 3))),
    ...edits.map(({ adds }) => colors.green(adds.replace(/^/gm, "     "))),
    ...edits.map(({ covers }) => wrapped(covers, 3)),
    wrapped(alsoAllows.length > 0 ? "What changes, by diff:" : "diff finds nothing else that it allows.", 3),
    ...alsoAllows.map(({ subjects, text }) => wrapped(`${series(subjects)}: ${text}`, 5)),
    ...(liftsTaint
      ? [
          colors.yellow(
            wrapped("It can lift TAINTED_INTO_PRIVILEGED, so no conversation that is already untrusted gets it.", 3),
          ),
        ]
      : []),
  ].join("\n");
}

function asText({ policy, stopped, allowedAlready, suggestions, more, withoutEdit }: Report): string {
  if (stopped === 0) return "The log holds no question and no denial.";
  const already = allowedAlready > 0 ? `, of which it now allows ${allowedAlready}` : "";
  const final = withoutEdit.map(({ calls, why, examples }) =>
    wrapped(`${count(calls, "call")}: it ${series(examples, "or")}. ${visible(why)}`, 3),
  );
  return [
    `${policy} has stopped ${count(stopped, "call")}${already}.`,
    ...suggestions.map((each, index) => suggestionText(each, index + 1)),
    ...(more > 0 ? [`${count(more, "rarer edit")} not shown; --most shows more.`] : []),
    ...(final.length > 0 ? [[colors.bold("No edit is offered for:"), ...final].join("\n")] : []),
    ...(suggestions.length > 0 ? ["Nothing was changed. With --apply, you are asked about each edit."] : []),
  ].join("\n\n");
}

const FORMATS = { text: asText, json: (report: Report): string => JSON.stringify(report, null, 2) };

interface Options {
  format: keyof typeof FORMATS;
  most: number;
  apply?: boolean;
}

/** The conversations of the project that holds the working directory, under the policy of its latest one. */
function projectConversations(): { path: string; conversations: ConversationSummary[] } {
  const { conversations: all, unreadable } = listConversations();
  for (const { message } of unreadable) complain(`${message}, so it is left out`);
  const here = realPath(process.cwd());
  const latest = all.find(({ root, policy }) => policy !== undefined && isWithin(root, here));
  if (!latest?.policy) throw new Error(`no conversation in ${stateFolder()} has made a call in this folder`);
  const { root, policy: path } = latest;
  return { path, conversations: all.filter((each) => each.root === root && each.policy === path) };
}

async function askAboutEach(path: string, { suggested }: Suggestions, { most }: Options): Promise<void> {
  const terminal = createInterface({ input: process.stdin, output: process.stdout });
  let applied = 0;
  try {
    for (const [index, { calls }] of suggested.slice(0, most).entries()) {
      // The policy is read again for each suggestion, since an edit that was just accepted may allow these calls already.
      const loaded = await load(path);
      const [current] = suggestionsFor(calls, loaded.policy, loaded.files).suggested;
      if (!current) continue;
      print(`${suggestionText(describe(current, loaded), index + 1)}\n`);
      const answer = await terminal.question("Make this edit? [y/N/q] ").catch(() => "q");
      if (/^\s*q/i.test(answer)) break;
      if (!/^\s*y(es)?\s*$/i.test(answer)) continue;
      const { missed } = await applyAllowance(current.allowance, loaded.policy, loaded.files);
      for (const [id, why] of missed) complain(`the conversation ${id} goes on without the edit: ${why}`);
      applied++;
    }
  } finally {
    terminal.close();
  }
  print(applied > 0 ? `Made ${count(applied, "edit")} in ${shown(path)}.` : "Nothing was changed.");
}

async function runSuggest(options: Options): Promise<Exit> {
  const { path, conversations } = projectConversations();
  const doubt = options.apply ? whyNotTheUser(listConversations().conversations) : undefined;
  if (doubt)
    throw new Error(`only the user may apply an edit, and ${doubt}. Use a terminal of your own, or Watch Agent`);
  const calls = conversations.flatMap(({ folder }) => stoppedCallsIn(folder));
  const loaded = await load(path);
  const suggestions = suggestionsFor(calls, loaded.policy, loaded.files);
  const { suggested, final, allowedAlready } = suggestions;
  if (options.apply && suggested.length > 0) await askAboutEach(path, suggestions, options);
  else
    print(
      FORMATS[options.format]({
        policy: shown(path),
        stopped: calls.length,
        allowedAlready,
        suggestions: suggested.slice(0, options.most).map((each) => describe(each, loaded)),
        more: Math.max(suggested.length - options.most, 0),
        withoutEdit: final.map((group) => ({ ...group, calls: group.calls.length, examples: examplesOf(group.calls) })),
      }),
    );
  return Exit.Passed;
}

function parseCount(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError("It must be a whole number above 0.");
  return Number(text);
}

export function addSuggestCommand(guard: Command): void {
  guard
    .command("suggest")
    .description("offer the narrowest policy edits for this project's questions and denials, the most frequent first")
    .addOption(formatOption(FORMATS))
    .option("--most <count>", "how many edits to offer", parseCount, 10)
    .option("--apply", "ask about each edit, and make those that you agree to; it needs a terminal of your own")
    .action(exitsWith(runSuggest));
}
