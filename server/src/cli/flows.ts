import { resolve } from "node:path";
import type { Role } from "../engine/analysis/draft/profile";
import type { Change, FlowMap, FlowPath } from "../engine/analysis/flow-map/model";
import { sessionThrough } from "../engine/analysis/flow-map/path-session";
import {
  cutByServer,
  describeCut,
  describeLeftOut,
  describeOutcome,
  describeWidth,
  exampleOf,
  headlineOf,
  nextStepOf,
  placesOf,
  preambleOf,
  reasonsFor,
  ROLE_NAMES,
  shortRef,
  storyOf,
  tallyOf,
  WORST,
} from "../engine/analysis/flow-map/phrases";
import { groupBy, unique } from "../engine/base/collections";
import { isObject, type JsonObject, listAt } from "../engine/base/json";
import { quote, series, visible } from "../engine/base/wording";
import { asYaml } from "../engine/syntax/edit/yaml-text";
import { mapPage } from "../workspace/map-page";
import { type Flows, flowsOf } from "../review/flows";
import { openWorkspace } from "./inputs";
import { conclude, NEEDS_EVERY_TOOL, unreadAsJson } from "./output/coverage";
import { colors, type Exit, print, shown, wrapped } from "./output/terminal";

const PAINT = { open: colors.red, asked: colors.yellow, stopped: colors.green };
const MOST_NAMED = 4;
const MOST_LINES = 12;
/** Where a path's text starts, after its number and status. */
const INDENT = 15;

function changeLines(change: Change, { links }: FlowMap, verbose?: boolean): string[] {
  const file = visible(shown(links[change.edit.link]?.path ?? ""));
  const lines = change.hunks.flatMap(({ line, removed, added }) => [
    colors.dim(`${file}:${line}`),
    ...removed.map((text) => colors.red(`- ${text}`)),
    ...added.map((text) => colors.green(`+ ${text}`)),
  ]);
  const cut = !verbose && lines.length > MOST_LINES + 1;
  return [
    wrapped(`To close it: ${change.title}.`, INDENT),
    ...(cut
      ? [...lines.slice(0, MOST_LINES), `… ${lines.length - MOST_LINES} more lines, which --verbose shows`]
      : lines
    ).map((line) => " ".repeat(INDENT + 2) + line),
    colors.dim(wrapped(describeOutcome(change), INDENT)),
  ];
}

/** The steps of a path's example, and the readers that make a simulation of them agree with the map. */
function witnessOf(map: FlowMap, index: number): JsonObject {
  const refs = exampleOf(map, map.paths[index] as FlowPath).map(({ ref }) => ref);
  const { readers = {}, steps = [] } = sessionThrough(map, index, refs) ?? {};
  return { readers, steps };
}

function witnessLines(map: FlowMap, index: number): string[] {
  const steps = listAt(witnessOf(map, index), "steps").filter(isObject);
  const words = steps.map(({ call, arguments: args = {}, prompt }) =>
    typeof call === "string" ? `${shortRef(call)} ${JSON.stringify(args)}` : `the user types ${quote(prompt)}`,
  );
  return [colors.dim(wrapped(visible(`For example: ${words.join(", then ")}`), INDENT))];
}

function pathLines(map: FlowMap, path: FlowPath, index: number, verbose?: boolean): string[] {
  const status = PAINT[path.status](colors.bold(path.status.padEnd(7)));
  const tools = exampleOf(map, path).map(({ ref }) => shortRef(ref));
  const heading = `${String(index + 1).padStart(4)}  ${status}  ${tools.join(" → ")}`;
  if (index >= WORST && !verbose) return [heading];
  const width = describeWidth(map, path);
  return [
    heading,
    wrapped(storyOf(map, path).join(""), INDENT),
    ...reasonsFor(map, path).map(({ text, link }) =>
      wrapped(`Why: ${text}${link === undefined ? "" : ` (${map.links[link]?.label})`}`, INDENT),
    ),
    ...(map.enforced && path.status !== "stopped" ? witnessLines(map, index) : []),
    ...(width ? [colors.dim(wrapped(width, INDENT))] : []),
    ...(path.change ? changeLines(path.change, map, verbose) : []),
  ];
}

function roleLines({ groups }: FlowMap, role: Role, most: number): string[] {
  const rows = groupBy(
    groups.filter((group) => group.role === role),
    ({ server, about }) => `${server}, ${about}`,
  );
  const lines = [...rows].map(([label, same]) => {
    const names = unique(same.flatMap(({ members }) => members.map(({ name }) => name)));
    return wrapped(`${label}: ${series(names, "and", most)}`, 2);
  });
  return [colors.bold(ROLE_NAMES[role]), ...(lines.length > 0 ? lines : ["  none"])];
}

/** Quotes a word, if a shell would otherwise change it. */
const shellWord = (word: string): string =>
  /^[\w./:=@+-]+$/.test(word) ? word : `'${visible(word).replaceAll("'", "'\\''")}'`;

/** The command that takes the next step. A change to the policy is shown with its path instead. */
function nextCommand(map: FlowMap, given: string[]): string[] {
  if (map.paths.some(({ change }) => change)) return [];
  const files = given.map(shellWord).join(" ");
  return [
    map.enforced
      ? `  labelwright flows ${files} --session 1 > path.session.yaml`
      : `  labelwright init ${files} --out servers.policy.yaml`,
  ];
}

function asText({ map }: Flows, { verbose }: FlowsOptions, given: string[]): string {
  const most = verbose ? Infinity : MOST_NAMED;
  const next = nextStepOf(map);
  const leftOut = describeLeftOut(map);
  const paths = map.paths.map((path, index) => pathLines(map, path, index, verbose));
  const blocks = [
    [colors.bold(`Flows of ${map.title}`), colors.bold(headlineOf(map)), wrapped(preambleOf(map), 0)],
    leftOut ? [colors.yellow(wrapped(leftOut, 0))] : [],
    next ? [wrapped(`Next: ${next}`, 0), ...nextCommand(map, given)] : [],
    ...paths.filter(({ length }) => length > 1),
    paths.filter(({ length }) => length === 1).flat(),
    (["input", "read", "sink"] as const).flatMap((role) => roleLines(map, role, most)),
    map.cut.tools.length > 0
      ? [
          wrapped(`${describeCut(map)}:`, 0),
          ...cutByServer(map).map(([server, names]) => wrapped(`${server}: ${series(names, "and", most)}`, 2)),
        ]
      : [],
    next
      ? [
          colors.dim(
            `--session NUMBER prints a path as a session.${verbose ? "" : " --verbose tells every path and tool."}`,
          ),
        ]
      : [],
  ];
  return blocks
    .filter(({ length }) => length > 0)
    .map((lines) => lines.join("\n"))
    .join("\n\n");
}

function asJson(flows: Flows): string {
  const { map } = flows;
  const paths = map.paths.map((path, index) => {
    const [inputs, reads, sinks] = placesOf(map, path).map((members) => members.map(({ ref }) => ref));
    const because = path.why.map(({ text, link }) => {
      const place = link === undefined ? undefined : map.links[link];
      return { text, ...(place && { file: shown(place.path), line: place.start.line + 1 }) };
    });
    const { status, undecided, change } = path;
    return {
      status,
      example: exampleOf(map, path).map(({ ref }) => ref),
      inputs,
      reads,
      sinks,
      because,
      undecided,
      witness: witnessOf(map, index),
      story: storyOf(map, path).join(""),
      change: change && {
        title: change.title,
        file: shown(map.links[change.edit.link]?.path ?? ""),
        hunks: change.hunks,
        after: change.after,
      },
    };
  });
  const groups = map.groups.map(({ role, server, about, members }) => ({
    role,
    server,
    about,
    tools: members.map(({ ref }) => ref),
  }));
  const { enforced, cut, underDraft, leftOut, withoutManifest } = map;
  return JSON.stringify(
    {
      enforced,
      groups,
      paths,
      remove: cut,
      tally: tallyOf(map.paths),
      underDraft,
      leftOut,
      withoutManifest,
      unread: unreadAsJson(flows),
      next: nextStepOf(map),
    },
    null,
    2,
  );
}

export const FLOWS_FORMATS = {
  text: asText,
  json: asJson,
  html: ({ map }: Flows): string => mapPage(map),
};

export interface FlowsOptions {
  format: keyof typeof FLOWS_FORMATS;
  session?: string;
  verbose?: boolean;
}

/** `choice` is a path's number, or the names of an input, a read and a sink. */
function chosenSession(map: FlowMap, choice: string): JsonObject {
  const names = choice.split(",").map((name) => name.trim());
  for (const [index, path] of map.paths.entries()) {
    const named = placesOf(map, path).map((members, place) =>
      members.find(({ ref }) => ref === names[place] || ref.endsWith(`/${names[place]}`)),
    );
    const chain = Number(choice) === index + 1 ? exampleOf(map, path) : named;
    const session = sessionThrough(
      map,
      index,
      chain.map((member) => member?.ref ?? ""),
    );
    if (session) return session;
  }
  throw new Error(
    names.length === 3
      ? `${series(names.map(quote))} are not an input, a read and a sink of one path; --verbose lists the tools in each role`
      : `there is no path ${quote(choice)}, of ${map.paths.length}. Give a number, or three tools as INPUT,READ,SINK`,
  );
}

export async function runFlows(paths: string[], options: FlowsOptions): Promise<Exit> {
  const workspace = openWorkspace([process.cwd()]);
  const flows = await workspace.withGrammars(() =>
    flowsOf(
      workspace,
      paths.map((path) => resolve(path)),
      process.cwd(),
    ),
  );
  print(
    options.session === undefined
      ? FLOWS_FORMATS[options.format](flows, options, paths)
      : asYaml(chosenSession(flows.map, options.session)),
  );
  return conclude(flows, NEEDS_EVERY_TOOL);
}
