import { resolve } from "node:path";
import { isRecording, replay, type ReplayOptions, withoutCutLine } from "../engine/analysis/replay/replay";
import { contentsOf } from "../engine/formats/files/contents";
import { isUnreadable } from "../engine/formats/files/files";
import { settingsFor } from "../engine/formats/files/settings";
import { expectsOnlyLabels, loadSession } from "../engine/formats/session";
import { ComposedNode } from "../engine/syntax/document/composed-node";
import type { Node } from "../engine/syntax/document/document";
import { documentAt } from "../review/documents";
import { unreadBehind } from "../review/policies";
import { sessionText } from "../review/sessions";
import { gather, type Inputs } from "./inputs";
import { nameMissingTools } from "./output/coverage";
import { complain, Exit, printParts, shown } from "./output/terminal";
import { runsAsEvents } from "./runs/events";
import { runsAsHtml } from "./runs/html";
import { runsAsJson } from "./runs/json";
import { Run } from "./runs/run";
import { runsAsText } from "./runs/text";

function runsAsSession(runs: Run[]): string[] {
  if (runs.some(({ session }) => !(session.node instanceof ComposedNode)))
    throw new Error("--format session is for recordings");
  return [runs.map(({ session }) => sessionText(session, process.cwd())).join("---\n")];
}

type Format = (runs: Run[], options: { verbose?: boolean }, failures: string[]) => Iterable<string>;

export const SIMULATE_FORMATS = {
  text: runsAsText,
  json: runsAsJson,
  events: runsAsEvents,
  html: runsAsHtml,
  session: runsAsSession,
} satisfies Record<string, Format>;

export interface SimulateOptions {
  format: keyof typeof SIMULATE_FORMATS;
  policy?: string[];
  readers?: string;
  server?: string;
  verbose?: boolean;
}

/** The runs of one file's sessions, and what kept any from running. */
function runFile(path: string, named: boolean, { workspace }: Inputs, replaying: ReplayOptions): (Run | string)[] {
  const files = workspace.files();
  const settings = settingsFor(path, files);
  if (settings.ignored && !named) return [];
  const document = workspace.store.get(path, (text) => named || files.mayMatter(path, text));
  if (!document || isUnreadable(document))
    return document && (named || document.ours) ? [`${shown(path)} ${document.problem}`] : [];
  const whole = named ? withoutCutLine(document) : undefined;
  const found = contentsOf(whole && isRecording(contentsOf(whole.document)) ? whole.document : document, settings.kind);
  const cutLine = found.document === document ? undefined : whole?.cutLine;
  if (cutLine) complain(`${shown(path)}:${cutLine}: this line is cut off, so only what comes before it is replayed`);
  if (found.damage && (found.expected === "session" || found.kind === "session"))
    return [`${shown(path)} ${found.damage}`];
  const { kind } = found;
  const [syntax] = found.document.problems;
  if (syntax && (named || kind === "session"))
    return [`${shown(path)}:${document.lines.positionAt(syntax.start).line + 1}: ${syntax.message}`];
  const { policies, readers } = replaying;
  const withReaders = (node: Node): Node =>
    readers
      ? new ComposedNode(node, {
          ...Object.fromEntries(node.members().map((member) => [member.name, member])),
          readers,
        })
      : node;
  const sessions =
    named && kind !== "session" && isRecording(found)
      ? [replay(found, files, { ...replaying, cutLine })]
      : found.sessions
          .filter((node) => named || policies.length > 0 || !expectsOnlyLabels(node))
          .map((node) => loadSession(withReaders(node), files, policies));
  if (sessions.length === 0)
    return named
      ? [`${shown(path)} is not a session, which has "labelwright: session/v1", nor a recording with a tools/call`]
      : [];
  return sessions.map((session) =>
    session.blockers.length === 0
      ? new Run(session)
      : `${shown(path)} cannot run. ${session.blockers.map(({ text }) => `${text}.`).join(" ")} \`labelwright check\` says more.`,
  );
}

export async function runSimulate(paths: string[], options: SimulateOptions): Promise<Exit> {
  const inputs = gather(paths);
  const policies = (options.policy ?? []).map((path) => {
    const policy = inputs.workspace.store.get(resolve(path));
    if (isUnreadable(policy)) throw new Error(`${path} ${policy.problem}`);
    return policy;
  });
  await inputs.workspace.loadGrammarsFor([...inputs.files.keys(), ...policies.map(({ path }) => path)]);

  const [table] = options.readers === undefined ? [] : documentAt(inputs.workspace, resolve(options.readers)).roots;
  const replaying = { policies, server: options.server, readers: table?.has("readers") ? table.get("readers") : table };
  const results = [...inputs.files].flatMap(([path, { named }]) => runFile(path, named, inputs, replaying));
  const runs = results.filter((result) => typeof result !== "string");
  const failures =
    results.length === 0 ? ["found no sessions to simulate"] : results.filter((result) => typeof result === "string");
  const format: Format = SIMULATE_FORMATS[options.format];
  await printParts(format(runs, options, failures));
  for (const run of runs) run.finish();
  failures.forEach(complain);
  nameMissingTools(
    unreadBehind(
      inputs.workspace,
      runs.map(({ session }) => session.policy.node),
    ),
  );

  if (failures.length > 0 || inputs.incomplete) return Exit.Unable;
  return runs.some(({ tally }) => tally.failedExpectations > 0) ? Exit.Failed : Exit.Passed;
}
