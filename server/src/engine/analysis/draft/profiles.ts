import { groupBy } from "../../base/collections";
import { guess } from "./guess";
import { isGitHub, presetFor } from "./preset";
import type { Profile, ServerTools } from "./profile";

/**
 * The profile of each of a server's tools, by name. If a name has several definitions, the strictest profile counts.
 */
export function profilesOf(server: ServerTools): Map<string, Profile> {
  const preset = isGitHub(server);
  const looseness = ({ entry }: Profile): number =>
    2 * (Number(!entry.privileged) + Number(entry.sends === "none")) + Number(entry.unless_vouched !== undefined);
  return new Map(
    [
      ...groupBy(
        server.tools.filter(({ name }) => name),
        ({ subject }) => subject,
      ),
    ].flatMap(([name, definitions]) => {
      const profiles = definitions.map((tool) => (preset ? presetFor(tool) : undefined) ?? guess(tool, server.name));
      return profiles
        .sort((a, b) => looseness(a) - looseness(b))
        .slice(0, 1)
        .map((profile) => [name, profile] as const);
    }),
  );
}
