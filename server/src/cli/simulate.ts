import { resolve } from "node:path";
import type { Document } from "../engine/document/document";
import { isUnreadable } from "../engine/files";
import { loadSession } from "../engine/flow/session";
import { simulate } from "../engine/flow/simulate";
import { settingsFor } from "../engine/settings";
import { survey } from "../engine/survey/survey";
import { gather, type Inputs } from "./inputs";
import { runsAsEvents } from "./runs/events";
import { runsAsHtml } from "./runs/html";
import { type Run, runsAsJson } from "./runs/json";
import { runsAsText } from "./runs/text";
import { complain, Exit, print, shown } from "./terminal";

export const SIMULATE_FORMATS = { text: runsAsText, json: runsAsJson, events: runsAsEvents, html: runsAsHtml };

export interface SimulateOptions {
  format: keyof typeof SIMULATE_FORMATS;
  policy?: string[];
  verbose?: boolean;
}

/** The runs of one file's sessions, and what kept any from running. */
function runFile(path: string, named: boolean, { workspace }: Inputs, overrides: Document[]): (Run | string)[] {
  const files = workspace.files();
  const settings = settingsFor(path, files);
  if (settings.ignored && !named) return [];
  const document = workspace.store.get(path, (text) => named || files.mayMatter(path, text));
  if (!document || isUnreadable(document)) return document && named ? [`${shown(path)} ${document.problem}`] : [];
  const { sessions, kind } = survey(document, settings.kind);
  const [syntax] = document.problems;
  if (syntax && (named || kind === "session"))
    return [`${shown(path)}:${document.lines.positionAt(syntax.start).line + 1}: ${syntax.message}`];
  if (sessions.length === 0)
    return named ? [`${shown(path)} is not a session: it lacks "labelwright: session/v1"`] : [];
  return sessions.map((node) => {
    const session = loadSession(node, files, overrides);
    const trace = simulate(session);
    return trace
      ? { session, trace }
      : `${shown(path)} cannot run. ${session.blockers.map(({ text }) => `${text}.`).join(" ")} \`labelwright check\` says more.`;
  });
}

export function runSimulate(paths: string[], options: SimulateOptions): Exit {
  const inputs = gather(paths);
  const overrides = (options.policy ?? []).map((path) => {
    const policy = inputs.workspace.store.get(resolve(path));
    if (isUnreadable(policy)) throw new Error(`${path} ${policy.problem}`);
    return policy;
  });

  const results = [...inputs.files].flatMap(([path, { named }]) => runFile(path, named, inputs, overrides));
  const runs = results.filter((result) => typeof result !== "string");
  const failures =
    results.length === 0 ? ["found no sessions to simulate"] : results.filter((result) => typeof result === "string");
  print(SIMULATE_FORMATS[options.format](runs, options));
  failures.forEach(complain);

  if (failures.length > 0 || inputs.incomplete) return Exit.Unable;
  return runs.some(({ trace }) => trace.calls.some(({ expectation }) => expectation?.holds === false))
    ? Exit.Failed
    : Exit.Passed;
}
