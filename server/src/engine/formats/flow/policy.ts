import { once, unique } from "../../base/collections";
import { isWildcard } from "../../base/glob";
import type { Json } from "../../base/json";
import { quote } from "../../base/wording";
import type { Tool } from "../../mcp/definitions/tool";
import { digestOf, JCS } from "../../mcp/evidence/digest";
import { unfaithfulValues } from "../../mcp/evidence/faithfulness";
import { argumentsOf, entriesFor, takenEntries } from "../../monitor/entries";
import type { CompiledPolicy, Entry, EntryField } from "../../monitor/policy";
import { fill } from "../../monitor/template";
import { parseRef, toRef } from "../../monitor/tool-ref";
import type { Node } from "../../syntax/document/document";
import { type FormatProblem, validate } from "../../syntax/validation/validate";
import type { Files } from "../files/files";
import { type Blocker, flawIn, type PolicyFile, type Snapshot } from "../files/policy-file";
import { compileRules, compileServer, policySchemaOf, type Rules } from "./compile";
import { extended, presetNamed } from "./presets";
import { programProblemsIn } from "./programs";
import { loadServer, type Server } from "./servers";

export const FLOW_SNAPSHOT_SCHEMA = "labelwright.policy.snapshot.v1";

/** What a policy's digest covers: its data as written, with the preset's data in place of the preset's name. */
export function snapshotDataOf(policy: Node): Json {
  const preset = presetNamed(policy.get("extends").string, {});
  return preset ? { ...policy.object, extends: preset.value ?? null } : (policy.value ?? null);
}

/** A tool ref, with whatever the policy's manifests know about it. */
export interface Target {
  ref: string;
  name: string;
  serverName: string;
  server?: Server;
  definitions: readonly Tool[];
}

/** A flow policy in its file: its compiled rules, and the manifests that it names. */
export class FlowPolicy implements PolicyFile {
  readonly format = "flow";
  readonly servers: ReadonlyMap<string, Server>;
  /** The preset that it extends. */
  readonly preset?: Node;
  /** The rules that the policy's own file writes. */
  readonly written: Rules;
  /** The written rules together with those of the preset. */
  readonly rules: Rules;
  /** The policy's own entries, without the preset's. */
  readonly entries: readonly Entry<Node>[];
  /** Every tool in a manifest. */
  readonly targets: readonly Target[];

  /** `seen` are definitions from elsewhere than its manifests, such as a recording. */
  constructor(
    readonly node: Node,
    files: Files,
    seen: readonly { name: string; tools: readonly Tool[] }[] = [],
  ) {
    const names = unique([...node.get("servers").keys, ...seen.map(({ name }) => name)]);
    const seenBy = (name: string): Tool[] =>
      seen.filter((server) => server.name === name).flatMap(({ tools }) => tools);
    this.servers = new Map(names.map((name) => [name, loadServer(node.at(["servers", name]), files, seenBy(name))]));
    this.targets = [...this.servers.values()].flatMap(({ name, tools }) =>
      [...tools.keys()].map((tool) => this.target(toRef(name, tool))),
    );
    const declared = once(() => this.targets.filter(({ server }) => server?.believed).map(({ ref }) => ref));
    this.written = compileRules(node, declared);
    this.entries = this.written.entries;
    this.preset = this.written.dialect.hasSafeguards ? presetNamed(node.get("extends").string, files) : undefined;
    this.rules = this.preset ? extended(this.written, compileRules(this.preset, declared), node) : this.written;
  }

  /** All that a monitor needs. */
  readonly compiled = once((): CompiledPolicy<Node> => ({
    ...this.rules,
    servers: [...this.servers.values()].map(compileServer),
  }));

  get formatProblems(): FormatProblem[] {
    return [
      ...validate(this.node, policySchemaOf(this.node), this.node.parent ? ["labelwright"] : []),
      ...programProblemsIn(this.node),
    ];
  }

  get unreadableManifests(): Blocker[] {
    return [...this.servers.values()].flatMap(({ unreadable, node }) => {
      const at = node.get("tools");
      return unreadable
        ? [{ text: `The manifest ${quote(at.value)} ${unreadable.problem}`, at, missing: unreadable.missing }]
        : [];
    });
  }

  flaw(): Blocker | undefined {
    return flawIn(this.node, this.formatProblems) ?? this.unreadableManifests[0];
  }

  /** The policy's digest. It does not cover the manifests that the policy names. */
  readonly snapshot = once((): Snapshot | undefined => {
    const { node } = this;
    return flawIn(node, []) || unfaithfulValues(node, JCS).some(({ fatal }) => fatal)
      ? undefined
      : { digest: digestOf(snapshotDataOf(node), JCS), canonicalization: JCS, schema: FLOW_SNAPSHOT_SCHEMA };
  });

  target(ref: string): Target {
    const { server: serverName = "", tool: name = "" } = parseRef(ref) ?? {};
    const server = this.servers.get(serverName);
    return { ref, name, serverName, server, definitions: server?.tools.get(name) ?? [] };
  }

  entriesFor(ref: string): readonly Entry<Node>[] {
    return entriesFor(this.rules.entries, ref);
  }

  /** The first entry whose field governs a call. Where a condition is unclear, later ones govern it too. */
  entryFor(field: EntryField, ref: string, args: Json | undefined): Entry<Node> | undefined {
    return takenEntries(this.entriesFor(ref), field, argumentsOf(this.rules, ref, args))[0];
  }

  /** The resources that a template gives for a call. */
  resourcesFor(template: string | undefined, ref: string, args: Json | undefined): string[] {
    return fill(template, argumentsOf(this.rules, ref, args)) ?? [];
  }

  /** Every glob of every entry's `match`. */
  get matchGlobs(): string[] {
    return this.entries.flatMap(({ match }) => match.map(({ value }) => value));
  }

  /** The tools in the manifests that an entry matches. */
  targetsOf(entry: Entry<Node>): Target[] {
    return this.targets.filter(({ ref }) => this.entriesFor(ref).includes(entry));
  }

  /** Whether the manifests show every tool of a listed server that a glob can match. */
  hasManifestFor(glob: string): boolean {
    const name = parseRef(glob)?.server ?? "*";
    return isWildcard(name)
      ? [...this.servers.values()].every(({ complete }) => complete)
      : (this.servers.get(name)?.complete ?? false);
  }
}
