import {
  Document as YamlDocument,
  isCollection,
  isMap,
  isSeq,
  type Scalar,
  visit,
  type YAMLMap,
  type YAMLSeq,
} from "yaml";
import { groupBy } from "../../base/collections";
import { escapeGlob } from "../../base/glob";
import type { JsonObject } from "../../base/json";
import { visible } from "../../base/wording";
import type { Files } from "../../formats/files/files";
import { FlowPolicy } from "../../formats/flow/policy";
import { CODING_AGENT } from "../../formats/flow/presets";
import { toRef } from "../../monitor/tool-ref";
import { Document, Node } from "../../syntax/document/document";
import { printYaml } from "../../syntax/edit/yaml-text";
import { introduction, PRESET_ONLY } from "./decisions";
import type { Profile, ServerTools } from "./profile";
import { profilesOf } from "./profiles";

export interface DraftOptions {
  /** Whether the draft also covers the agent host's own tools. */
  hostTools?: boolean;
}

const ABOUT = {
  servers: ` No server is believed, so its hints and labels can only tighten decisions.
 Set trust_labels to true for one whose code you know.`,
  extends: ` The preset judges the host's own tools: files, the shell and the web. The entries below come first.`,
  taint_policy: ` Every other result is untrusted, and a tool that writes asks after it.
 Add the tools and resources that nobody outside can write to.`,
  flow: ' Either can be "deny", which the user cannot overrule.',
};
/** The keys of an entry whose values read best on one line. */
const ON_ONE_LINE = ["arguments", "returns", "sends", "has", "when"];

interface Member {
  ref: string;
  /** As a person would name it: `server/tool`. */
  name: string;
  profile: Profile;
}

/** The tools that share one entry. */
type Group = [Member, ...Member[]];

function groupsOf(server: ServerTools): Group[] {
  const members = [...profilesOf(server)].map(([name, profile]) => ({
    ref: escapeGlob(toRef(server.name, name)),
    name: `${server.name}/${name}`,
    profile,
  }));
  const groups = [...groupBy(members, ({ profile }) => JSON.stringify([profile.entry, profile.reason])).values()];
  const writes = ([{ profile }]: Group): number => Number(profile.entry.privileged !== false);
  return groups.sort((a, b) => writes(a) - writes(b));
}

function dataOf(servers: readonly ServerTools[], groups: Group[], { hostTools }: DraftOptions = {}): JsonObject {
  const listed = servers.map(
    ({ name, manifest, aliases }) =>
      [
        name,
        { ...(manifest !== undefined && { tools: manifest }), ...(aliases && { aliases }), trust_labels: false },
      ] as const,
  );
  return {
    labelwright: "policy/v2",
    ...(hostTools && { extends: CODING_AGENT }),
    ...(listed.length > 0 && { servers: Object.fromEntries(listed) }),
    tools: groups.map((members) => ({
      match: members.map(({ ref }) => ref),
      reason: members[0].profile.reason,
      ...members[0].profile.entry,
    })),
    taint_policy: { trusted_sources: groups.flat().flatMap(({ ref, profile }) => (profile.trusted ? [ref] : [])) },
    flow: { on_leak: "ask", on_unresolved: "ask" },
  };
}

/** Puts short values on one line, and leaves long lists one item to a line. */
function layOut(yaml: YamlDocument): void {
  for (const [index, entry] of (yaml.get("tools") as YAMLSeq<YAMLMap>).items.entries()) entry.spaceBefore = index > 0;
  visit(yaml, {
    Pair(_, { key, value }) {
      if (!isCollection(value)) return;
      const isLong = isMap(value) && value.items.some((pair) => isSeq(pair.value) && pair.value.items.length > 5);
      const isNested = isMap(value) && value.has("private_when");
      if ((ON_ONE_LINE.includes(String(key)) && !isLong && !isNested) || (isMap(value) && value.has("by")))
        value.flow = true;
    },
  });
}

/** A commented flow policy for servers that nobody has reviewed. */
export function draftText(servers: readonly ServerTools[], options: DraftOptions = {}): string {
  if (servers.length === 0 && options.hostTools) return PRESET_ONLY;
  const groups = servers.flatMap(groupsOf);
  const yaml = new YamlDocument(dataOf(servers, groups, options), { aliasDuplicateObjects: false });
  yaml.commentBefore = introduction(groups.flat(), options);
  for (const { key } of (yaml.contents as YAMLMap<Scalar<string>>).items.slice(1))
    Object.assign(key, { spaceBefore: true, commentBefore: ABOUT[key.value as keyof typeof ABOUT] });

  for (const [index, members] of groups.entries())
    for (const [position, { profile }] of members.entries()) {
      const name = (yaml.getIn(["tools", index, "match"]) as YAMLSeq<Scalar>).items[position] as Scalar;
      name.comment = profile.evidence && ` ${visible(profile.evidence)}`;
    }
  layOut(yaml);
  return printYaml(yaml);
}

/** The draft as a loaded policy. It uses the tools that are given, and does not read the manifests that it names. */
export function draftPolicy(servers: readonly ServerTools[], files: Files): FlowPolicy {
  const node = new Node(new Document("", ""), 0, dataOf(servers, servers.flatMap(groupsOf)));
  return new FlowPolicy(node, { ...files, expand: () => [] }, servers);
}
