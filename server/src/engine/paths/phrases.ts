import { groupBy, uniqueBy } from "../collections";
import { parseRef } from "../flow/tool-ref";
import { count, visible } from "../wording";
import type { FlowMap, FlowPath, Member } from "./model";

/** What the terminal and the map share. It imports little, because it is bundled into both. */

export const ROLE_NAMES = { input: "Untrusted inputs", read: "Private reads", sink: "Sinks" };
export const NOT_ENFORCED =
  "There is no policy, so nothing is enforced. The roles are those that labelwright init would infer.";
export const NO_PATHS =
  "There is no path: it takes an untrusted input, a private read, and a sink that someone else can see.";

export type Chain = [input: Member, read: Member, sink: Member];

/** The tools that can stand at each of a path's three places. */
export function placesOf({ groups }: FlowMap, { inputs, reads, sinks }: FlowPath): Member[][] {
  return [inputs, reads, sinks].map((indexes) =>
    uniqueBy(
      indexes.flatMap((index) => groups[index]?.members ?? []),
      ({ ref }) => ref,
    ),
  );
}

/** Three different tools, where there is a choice. */
export function exampleOf(map: FlowMap, path: FlowPath): Chain {
  return placesOf(map, path).reduce<Member[]>(
    (chosen, members) => [
      ...chosen,
      members.find(({ ref }) => chosen.every((other) => other.ref !== ref)) ?? (members[0] as Member),
    ],
    [],
  ) as Chain;
}

export function describeWidth(map: FlowMap, path: FlowPath): string {
  return placesOf(map, path)
    .map(({ length }, place) => count(length, ["input", "read", "sink"][place] ?? ""))
    .join(" → ");
}

export function describeCut({ cut: { tools, least } }: FlowMap): string {
  return `Removing ${tools.length === 1 ? "this tool" : `these ${tools.length} tools`} closes every open path${least ? ", and no fewer would" : ""}:`;
}

export function cutByServer({ cut }: FlowMap): [server: string, names: string[]][] {
  return [
    ...groupBy(
      cut.tools.flatMap((ref) => parseRef(ref) ?? []),
      ({ server }) => server,
    ),
  ].map(([server, tools]) => [visible(server), tools.map(({ tool }) => visible(tool))]);
}
