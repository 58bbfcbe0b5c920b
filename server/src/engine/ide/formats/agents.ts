import { unique } from "../../base/collections";
import { matchesGlob } from "../../base/glob";
import { asList } from "../../base/json";
import { bullets, code, excerpt, paragraphs, place, plain } from "../../base/markdown";
import { series } from "../../base/wording";
import { type AgentManifest, PRIVILEGED } from "../../formats/agents/manifest";
import { agentNamed, agentsAround } from "../../formats/agents/neighbours";
import { agentMentions } from "../../formats/agents/session";
import type { Files } from "../../formats/files/files";
import { definitionsOfRef } from "../../formats/files/neighbours";
import { bindingsIn } from "../../formats/flow/mentions";
import { AGENT_PREFIX, parseRef, toRef } from "../../monitor/tool-ref";
import type { Node } from "../../syntax/document/document";
import { group, type Landmark, shown } from "../places/landmark";
import { named, pointers, refsAround, type Source, type Sources, textsOf } from "../places/name-source";
import { argumentsNamed, defining, leadingTo, nameOf, type Occurrence } from "../places/occurrence";
import type { LinesFor, Surroundings } from "../places/surroundings";

/** Completion, hover, navigation and the outline in agent manifests, and for the agents that sessions name. */

const ownClasses: Source = ({ node }, around) => textsOf(around.agentAt(node)?.classes);
const ownGlobs: Source = ({ node }, around) => {
  const refs = around.agentAt(node)?.refs ?? [];
  return named([...refs, ...refs.flatMap((ref) => parseRef(ref)?.server ?? []).map((server) => toRef(server, "*"))]);
};
const toolRefs: Source = ({ node }, { files }) => refsAround(node, files);
const undeclared: Source = ({ node }, around) => textsOf(around.agentAt(node)?.undeclaredClasses);
const otherAgents: Source = ({ node }, around) =>
  named(
    agentsAround(node.document, around.files)
      .filter(({ name }) => name !== around.agentAt(node)?.name)
      .map(({ name }) => AGENT_PREFIX + name),
  );
const blockable: Source = (slot, around) => [
  { value: PRIVILEGED, about: "Every privileged tool of this agent." },
  ...ownGlobs(slot, around),
  ...ownClasses(slot, around),
];

export const AGENT_SOURCES: Sources = {
  key: [],
  value: [
    ["*spec tools ref", toolRefs],
    ["*spec tools data_classes", ownClasses],
    ["*spec tools binding_params", pointers],
    ["*spec data_classes *", undeclared],
    ["*downstream_agents ref", otherAgents],
    ["*trusted_sources", ownGlobs],
    ["*block_tainted_into", blockable],
  ],
};

function cardOf(manifest: AgentManifest): string {
  const classes = (key: string): string =>
    series(
      manifest.spec
        .at(["data_classes", key])
        .strings()
        .map(({ text }) => code(text)),
    ) || "nothing";
  return paragraphs(
    `**${plain(manifest.name)}** *(${place(manifest.node)})*`,
    `Reads ${classes("reads")}, and writes ${classes("writes")}. It may call:`,
    bullets(manifest.refs),
  );
}

function manifestNamedAt(node: Node, around: Surroundings): AgentManifest | undefined {
  const own = around.agentAt(node);
  const session = around.sessionAt(node);
  const edge = own?.edges.find((candidate) => candidate.node.get("ref").id === node.id);
  if (own && edge) return agentNamed(edge.delegate, own, around.files);
  return session?.agents.get(agentMentions(session.node).find((mention) => mention.node.id === node.id)?.name ?? "");
}

function standingOf(ref: string, manifest: AgentManifest): string {
  const trust = manifest.trustOf(ref);
  const protection = manifest.protectionOf(ref, manifest.entriesFor(ref)[0]?.at(["data_classes", 0]).string);
  return [
    trust
      ? `- **Trusted source** *(${place(trust)})*`
      : `- **Not a trusted source:** calling it taints ${plain(manifest.name)} and every agent above it`,
    protection
      ? `- **Protected:** a tainted context may not call it *(${place(protection)})*`
      : "- **Not protected:** a tainted context may call it",
  ].join("\n");
}

export function aboutAgentName(node: Node, around: Surroundings): string | undefined {
  const { string: text } = node;
  const manifest = around.agentAt(node);
  const other = text === undefined ? undefined : manifestNamedAt(node, around);
  if (!manifest || text === undefined) return other && cardOf(other);
  if (node.name === "ref") {
    const [tool] = definitionsOfRef(node.document, around.files, text);
    return paragraphs(
      other ? cardOf(other) : `**${plain(text)}**`,
      tool && excerpt(tool.description),
      `For ${plain(manifest.name)}:`,
      standingOf(text, manifest),
    );
  }
  if (node.parent?.parent?.name !== "taint_policy") return undefined;
  const blocks = node.parent.name === "block_tainted_into";
  const matched = unique([...manifest.refs, ...(blocks ? manifest.classes.map((given) => given.text) : [])]).filter(
    (subject) => (blocks && text === PRIVILEGED ? manifest.privilegedEntry(subject) : matchesGlob(text, subject)),
  );
  return paragraphs(`**Matches ${matched.length}** of what ${plain(manifest.name)} declares.`, bullets(matched));
}

const nameNodeOf = ({ node }: AgentManifest): Node => node.at(["metadata", "agent"]);

function inManifest(manifest: AgentManifest, files: Files): Occurrence[] {
  const edges = manifest.edges.map(({ node, delegate }) =>
    leadingTo("agent", node.get("ref"), "value", asList(agentNamed(delegate, manifest, files)).map(nameNodeOf)),
  );
  const tools = manifest.tools.flatMap((tool) => {
    const ref = tool.get("ref");
    const definitions = definitionsOfRef(tool.document, files, ref.string ?? "");
    return [
      { ...leadingTo("tool", ref, "value", definitions.map(nameOf)), enforcedBy: ref },
      ...bindingsIn(tool).map(({ node, path }) =>
        leadingTo("argument", node, "value", argumentsNamed(path, definitions)),
      ),
      ...tool
        .get("data_classes")
        .strings()
        .map(({ node, text }) =>
          leadingTo(
            "class",
            node,
            "value",
            manifest.classes.filter((given) => given.text === text).map((given) => given.node),
          ),
        ),
    ];
  });
  return [
    defining("agent", nameNodeOf(manifest), "value"),
    ...manifest.classes.map(({ node }) => defining("class", node, "value")),
    ...edges,
    ...tools,
  ];
}

export function agentOccurrences(around: Surroundings): Occurrence[] {
  return [
    ...around.agents().flatMap((manifest) => inManifest(manifest, around.files)),
    ...around
      .sessions()
      .flatMap(({ node: session, agents }) =>
        agentMentions(session).map(({ node, name }) =>
          leadingTo("agent", node, "value", asList(agents.get(name)).map(nameNodeOf)),
        ),
      ),
  ];
}

/** The lines that would come to match a tool under its new name. */
export const agentLinesFor: LinesFor = ({ agents }, newName, isAboutTool) =>
  agents()
    .flatMap(({ tools }) => tools.flatMap((tool) => tool.get("ref").strings()))
    .filter(({ text }) => parseRef(text)?.tool === newName && isAboutTool(parseRef(text)?.server));

export function agentOutline(manifest: Node): Landmark[] {
  return ["tools", "downstream_agents"]
    .map((key) => manifest.at(["spec", key]))
    .flatMap((list) =>
      group(
        list,
        list.items().map((node) => ({
          name: shown(node.get("ref").string, "entry"),
          detail: node.get("privileged").value === true ? "privileged" : undefined,
          kind: "entry",
          node,
        })),
      ),
    );
}
