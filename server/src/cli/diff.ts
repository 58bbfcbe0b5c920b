import { resolve } from "node:path";
import {
  aroundDifference,
  asMarkdown,
  type Compared,
  type Row,
  sectionsOf,
  summaryOf,
} from "../engine/analysis/diff/report";
import { nameOfPlace } from "../engine/base/place";
import { series, visible } from "../engine/base/wording";
import { changesBetween } from "../review/diff";
import { openWorkspace } from "./inputs";
import { conclude, NEEDS_EVERY_TOOL, unreadAsJson } from "./output/coverage";
import { colors, complain, Exit, print, shown, wrapped } from "./output/terminal";

const PAINT = { looser: colors.red, changed: colors.yellow, tighter: colors.green };

const isLooser = ({ changes }: Compared): boolean => changes.some(({ direction }) => direction === "looser");

function asText(compared: Compared): string {
  const row = ({ subjects, text, texts, examples, at }: Row): string[] => [
    colors.bold(wrapped(visible(series(subjects)), 2)),
    wrapped(visible(at?.file ? `${text} (${nameOfPlace(at)})` : text), 4),
    ...examples.map((example) => colors.dim(wrapped(visible(`For example, ${example.join("")}`), 6))),
    ...(texts
      ? aroundDifference(texts).map((version, index) =>
          colors.dim(wrapped(`${index === 0 ? "was" : "now"}: ${visible(version)}`, 6)),
        )
      : []),
  ];
  return [
    ...sectionsOf(compared.changes).map(({ direction, heading, rows }) =>
      [PAINT[direction](colors.bold(heading)), ...rows.flatMap(row)].join("\n"),
    ),
    visible(summaryOf(compared, shown)),
  ].join("\n\n");
}

function asJson(compared: Compared): string {
  const listed = compared.changes.map(({ direction, subject, text, texts, witness, undecided, at }) => ({
    direction,
    subject,
    message: text,
    before: texts?.[0],
    after: texts?.[1],
    witness,
    undecided,
    ...(at?.file && { file: shown(at.file), line: at.line }),
  }));
  return JSON.stringify({ looser: isLooser(compared), changes: listed, unread: unreadAsJson(compared) }, null, 2);
}

export const DIFF_FORMATS = { text: asText, json: asJson, markdown: asMarkdown };

export async function runDiff(
  before: string,
  after: string,
  { format, session = [] }: { format: keyof typeof DIFF_FORMATS; session?: string[] },
): Promise<Exit> {
  const workspace = openWorkspace([process.cwd()]);
  const compared = await workspace.withGrammars(() =>
    changesBetween(
      workspace,
      [resolve(before), resolve(after)],
      session.map((path) => resolve(path)),
      complain,
    ),
  );
  print(DIFF_FORMATS[format](compared, [before, after], shown));
  return conclude(compared, NEEDS_EVERY_TOOL, isLooser(compared) ? Exit.Failed : Exit.Passed);
}
