import { stepViews, titleOf } from "../../engine/analysis/preview/build";
import { labelsUsedBy, Ladders } from "../../engine/analysis/preview/lattice";
import { Links } from "../../engine/analysis/preview/links";
import type {
  ArgumentView,
  CallView,
  ItemView,
  Preview,
  Sentence,
  StepView,
  Words,
} from "../../engine/analysis/preview/model";
import {
  describeBinding,
  describeDoubt,
  describeFailedExpectation,
  describeLabelView,
  describeTally,
  failedChecks,
  prefixOf,
  VOUCHING_WORDS,
} from "../../engine/analysis/preview/phrases";
import { series, visible } from "../../engine/base/wording";
import { colors, shown, wrapped } from "../output/terminal";
import type { Run } from "./run";

const PAINT = { allow: colors.green, ask: colors.yellow, deny: colors.red };
const INDENT = 13;

type SoFar = Pick<Preview, "links" | "ladders" | "labels">;

function say({ text, link }: Sentence, { links }: SoFar, indent = INDENT): string {
  const place = link === undefined ? undefined : links[link]?.label;
  return wrapped(place ? `${text} (${place})` : text, indent);
}

/** Guillemets mark the words that vouch, because the output may have no colours. */
function quoted(words: Words): string {
  return `“${words.map(({ text, marked }) => (marked ? `«${text}»` : text)).join("")}”`;
}

function describeItem(item: ItemView): Sentence {
  if ("unclear" in item) return { text: describeDoubt(item.unclear) };
  const { name, vouching } = item;
  if (!vouching) return { text: name };
  const text = `${name} ${vouching.by === "nothing" ? "✗" : "✓"} ${VOUCHING_WORDS[vouching.by]}`;
  if (vouching.by === "nothing") return { text };
  if (vouching.by === "known") return { text: `${text} ${vouching.glob}`, link: vouching.link };
  return { text: `${text} step ${vouching.step}: ${quoted(vouching.words)}` };
}

/** One line for each item. Unless `verbose`, an argument is left out if the policy only took it as it is written. */
function describeArgument(
  { name, kind, items, moreItems, doubt }: ArgumentView,
  preview: SoFar,
  verbose: boolean,
): string[] {
  const isPlain = !kind && !doubt && items.every((item) => "name" in item && !item.vouching);
  if (isPlain && !verbose) return [];
  const lines = [
    ...items.map(describeItem),
    ...(moreItems > 0 ? [{ text: `and ${moreItems} more` }] : []),
    ...(doubt ? [{ text: describeDoubt(doubt) }] : []),
  ];
  return lines.map((line, index) =>
    colors.dim(
      index === 0
        ? say({ ...line, text: `${name}: ${line.text}` }, preview)
        : say(line, preview, INDENT + name.length + 2),
    ),
  );
}

function details({ audience, audiences, privilege, result, ran }: CallView, preview: SoFar): string[] {
  const section = (heading: string, sentences: Sentence[]): string[] => [
    colors.dim(wrapped(heading, INDENT)),
    ...sentences.map((sentence) => say(sentence, preview, INDENT + 2)),
  ];
  return [
    ...(audience ? section(`audience: ${audience.name}`, audiences) : []),
    ...(privilege ? [say(privilege, preview, INDENT + 2)] : []),
    ...(ran && preview.labels !== "none"
      ? section(`result: ${describeLabelView(result.label)}`, [...result.integrity, ...result.confidentiality])
      : []),
  ];
}

function describeStep(view: StepView, preview: SoFar, verbose: boolean, remark?: string): string[] {
  const number = colors.dim(String(view.step).padStart(4));
  const prompt = view.prompt
    ? [`${number}  ${colors.blue(colors.bold("user "))}  ${wrapped(quoted(view.prompt.words), INDENT).trimStart()}`]
    : [];
  if (view.kind !== "call") return view.summary ? [...prompt, `${number}         ${colors.dim(view.summary)}`] : prompt;
  const { decision, expectation, binding, agent } = view;
  const failed = failedChecks(view);
  const context = view.after === view.before ? undefined : preview.ladders[view.ladder]?.[view.after]?.context;
  const outcome = remark ?? view.remark ?? (decision === "ask" && (view.ran ? "approved" : "declined"));
  const answer = outcome ? colors.dim(`  ${outcome}`) : "";
  return [
    ...prompt,
    `${number}  ${PAINT[decision](colors.bold(decision.padEnd(5)))}  ${agent === undefined ? "" : `${agent}: `}${colors.dim(prefixOf(view))}${colors.bold(view.tool)}${answer}`,
    ...(view.risk ? [wrapped(view.risk, INDENT)] : []),
    ...(failed.length === 0
      ? [wrapped(view.summary, INDENT)]
      : failed.flatMap((check) => [
          PAINT[decision](wrapped(check.reason ?? check.name, INDENT)),
          say(check, preview, INDENT + 2),
        ])),
    ...(view.actions && (verbose || (view.risk && view.actions.length > 1)) ? view.actions : []).map((action) =>
      colors.dim(wrapped(`${action.decision.padEnd(5)}  ${action.does}`, INDENT)),
    ),
    ...view.read.flatMap((argument) => describeArgument(argument, preview, verbose)),
    ...view.carried.map((carried) => colors.dim(say(carried, preview))),
    ...view.obligations.map((obligation) => say(obligation, preview)),
    ...(binding
      ? [
          colors.dim(
            wrapped(`${binding.hash ? `Binding hash ${binding.hash}. ` : ""}${describeBinding(binding)}`, INDENT),
          ),
        ]
      : []),
    ...(verbose ? details(view, preview) : []),
    ...(context
      ? [
          colors.cyan(
            wrapped(
              `↑ The context${agent === undefined ? "" : ` of ${agent}`} rises to ${describeLabelView(context)}.`,
              INDENT,
            ),
          ),
        ]
      : []),
    ...(view.spreadTo.length > 0
      ? [colors.cyan(wrapped(`↑ The taint spreads to ${series(view.spreadTo)}.`, INDENT))]
      : []),
    ...(expectation?.holds === false
      ? [
          colors.red(
            colors.bold(say({ text: `✗ ${describeFailedExpectation(expectation)}`, link: expectation.link }, preview)),
          ),
        ]
      : []),
  ];
}

export function* runsAsText(runs: Run[], { verbose = false }: { verbose?: boolean }): Generator<string> {
  for (const [index, run] of runs.entries()) {
    const { session } = run;
    const path = visible(shown(session.node.document.path));
    const heading = session.node.has("title")
      ? `${colors.bold(titleOf(session))}\n${colors.dim(path)}`
      : colors.bold(path);
    yield `${index > 0 ? "\n" : ""}${heading}\n\n`;
    const links = new Links();
    const ladders = new Ladders(labelsUsedBy(session));
    for (const step of stepViews(session, run, links, ladders)) {
      const lines = describeStep(
        step,
        { links: links.all, ladders: ladders.rungs, labels: ladders.labels },
        verbose,
        run.remarks.get(step.step),
      );
      yield `${lines.join("\n")}\n`;
    }
    yield `\n${describeTally(run.tally)}.\n`;
  }
}
