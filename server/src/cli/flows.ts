import { resolve } from "node:path";
import { groupBy, unique } from "../engine/collections";
import { REF_PREFIX } from "../engine/flow/tool-ref";
import type { JsonObject } from "../engine/json";
import type { FlowMap } from "../engine/paths/model";
import { sessionThrough } from "../engine/paths/path-session";
import {
  cutByServer,
  describeCut,
  describeWidth,
  exampleOf,
  NO_PATHS,
  NOT_ENFORCED,
  placesOf,
  ROLE_NAMES,
} from "../engine/paths/phrases";
import { quote, series, visible } from "../engine/wording";
import { asYaml } from "../engine/yaml-text";
import { flowsOf } from "../workspace/review";
import { Workspace } from "../workspace/workspace";
import { htmlPage, withoutPaths } from "./html-page";
import { colors, Exit, print, shown, wrapped } from "./terminal";

const PAINT = { open: colors.red, asked: colors.yellow, stopped: colors.green };
const MOST_NAMED = 4;

function asText(map: FlowMap, { verbose }: FlowsOptions): string {
  const { groups, paths, links, cut } = map;
  const most = verbose ? Infinity : MOST_NAMED;
  const roles = (["input", "read", "sink"] as const).map((role) => {
    const rows = [
      ...groupBy(
        groups.filter((group) => group.role === role),
        ({ server, about }) => `${server}, ${about}`,
      ),
    ];
    const lines = rows.map(([label, same]) =>
      wrapped(
        `${label}: ${series(unique(same.flatMap(({ members }) => members.map(({ name }) => name))), "and", most)}`,
        2,
      ),
    );
    return [colors.bold(ROLE_NAMES[role]), ...(lines.length > 0 ? lines : ["  none"])].join("\n");
  });
  const walked = paths.flatMap((path, index) => [
    `${String(index + 1).padStart(4)}  ${PAINT[path.status](colors.bold(path.status.padEnd(7)))}  ${exampleOf(map, path)
      .map(({ ref }) => visible(ref.slice(REF_PREFIX.length)))
      .join(" → ")}`,
    colors.dim(wrapped(`and the like: ${describeWidth(map, path)}`, 15)),
    ...path.why.map(({ text, link }) => wrapped(link === undefined ? text : `${text} (${links[link]?.label})`, 15)),
  ]);
  return [
    colors.bold(`Flows of ${map.title}`) + (map.enforced ? "" : `\n${wrapped(NOT_ENFORCED, 0)}`),
    ...roles,
    paths.length > 0 ? [colors.bold("Paths"), ...walked].join("\n") : wrapped(NO_PATHS, 0),
    cut.tools.length > 0
      ? [
          describeCut(map),
          ...cutByServer(map).map(([server, names]) =>
            wrapped(`${server}: ${series(names, "and", verbose ? most : 10)}`, 2),
          ),
        ].join("\n")
      : paths.length > 0 && "No path is open.",
    paths.length > 0 &&
      colors.dim(`--session NUMBER prints a path as a session.${verbose ? "" : " --verbose names every tool."}`),
  ]
    .filter(Boolean)
    .join("\n\n");
}

function asJson(map: FlowMap): string {
  const paths = map.paths.map((path) => {
    const [inputs, reads, sinks] = placesOf(map, path).map((members) => members.map(({ ref }) => ref));
    const because = path.why.map(({ text, link }) => {
      const place = link === undefined ? undefined : map.links[link];
      return { text, ...(place && { file: shown(place.path), line: place.start.line + 1 }) };
    });
    return { status: path.status, example: exampleOf(map, path).map(({ ref }) => ref), inputs, reads, sinks, because };
  });
  const groups = map.groups.map(({ role, server, about, members }) => ({
    role,
    server,
    about,
    tools: members.map(({ ref }) => ref),
  }));
  return JSON.stringify({ enforced: map.enforced, groups, paths, remove: map.cut }, null, 2);
}

export const FLOWS_FORMATS = {
  text: asText,
  json: asJson,
  html: (map: FlowMap): string => htmlPage("Labelwright flow map", "map-page", withoutPaths(map)),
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

export function runFlows(paths: string[], options: FlowsOptions): Exit {
  const map = flowsOf(
    new Workspace([process.cwd()]),
    paths.map((path) => resolve(path)),
    process.cwd(),
  );
  print(
    options.session === undefined
      ? FLOWS_FORMATS[options.format](map, options)
      : asYaml(chosenSession(map, options.session)),
  );
  return Exit.Passed;
}
