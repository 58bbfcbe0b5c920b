import { groupBy, once, unique } from "../collections";
import type { Node, StringNode } from "../document/node";
import { digestOf, JCS } from "../evidence/digest";
import { unfaithfulValues } from "../evidence/faithfulness";
import type { Files } from "../files";
import { isWildcard, matchesGlob } from "../glob";
import type { Json } from "../json";
import { type ShapeProblem, validate } from "../shape/validate";
import type { Tool } from "../survey/tool";
import { quote } from "../wording";
import { whenHolds } from "./arguments";
import { type Blocker, flawIn, type PolicyFile, type Snapshot } from "./policy-file";
import { loadServer, type Server } from "./servers";
import { parseRef, REF_PREFIX, toRef } from "./tool-ref";

export const FLOW_SNAPSHOT_SCHEMA = "labelwright.policy.snapshot.v1";
export const ENTRY_FIELDS = ["returns", "sends", "privileged", "binding_params"] as const;
export type EntryField = (typeof ENTRY_FIELDS)[number];

/** A tool ref, with whatever the policy's manifests know about it. */
export interface Target {
  ref: string;
  name: string;
  serverName: string;
  server?: Server;
  definitions: readonly Tool[];
}

/** A flow policy. It reads whatever is there, so that rules can work on one that is half typed. */
export class Policy implements PolicyFile {
  readonly format = "flow";
  readonly servers: ReadonlyMap<string, Server>;
  readonly entries: readonly Node[];
  /** Every tool in a manifest. */
  readonly targets: readonly Target[];
  private readonly matching = new Map<string, Node[]>();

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
    this.entries = node.get("tools").items();
    this.targets = [...this.servers.values()].flatMap(({ name, tools }) =>
      [...tools.keys()].map((tool) => this.target(toRef(name, tool))),
    );
  }

  get shapeProblems(): ShapeProblem[] {
    return validate(this.node, "policy", this.node.parent ? ["labelwright"] : []);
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
    return flawIn(this.node, this.shapeProblems) ?? this.unreadableManifests[0];
  }

  /** It covers the policy's data as written, and not the manifests that it names. */
  readonly snapshot = once((): Snapshot | undefined => {
    const { node } = this;
    return flawIn(node, []) || unfaithfulValues(node, JCS).some(({ fatal }) => fatal)
      ? undefined
      : { digest: digestOf(node.value ?? null, JCS), canonicalization: JCS, schema: FLOW_SNAPSHOT_SCHEMA };
  });

  target(ref: string): Target {
    const { server: serverName = "", tool: name = "" } = parseRef(ref) ?? {};
    const server = this.servers.get(serverName);
    return { ref, name, serverName, server, definitions: server?.tools.get(name) ?? [] };
  }

  /** A draft names thousands of tools exactly, and those need not be tried one by one. */
  private readonly patterns = once(() => {
    const all = this.entries.flatMap((entry, index) =>
      entry
        .get("match")
        .strings()
        .map(({ text }) => ({ text, entry, index })),
    );
    return {
      exact: groupBy(
        all.filter(({ text }) => !isWildcard(text)),
        ({ text }) => text,
      ),
      wild: all.filter(({ text }) => isWildcard(text)),
    };
  });

  /** The entries whose `match` covers a ref, in order, whatever their `when`. */
  entriesFor(ref: string): readonly Node[] {
    const { exact, wild } = this.patterns();
    const found =
      this.matching.get(ref) ??
      unique(
        [...(exact.get(ref) ?? []), ...wild.filter(({ text }) => matchesGlob(text, ref))]
          .sort((a, b) => a.index - b.index)
          .map(({ entry }) => entry),
      );
    this.matching.set(ref, found);
    return found;
  }

  /** The tools in the manifests that an entry matches. */
  targetsOf(entry: Node): Target[] {
    return this.targets.filter(({ ref }) => this.entriesFor(ref).includes(entry));
  }

  /** Whether the manifests show every tool of a listed server that a glob can match. */
  hasManifestFor(glob: string): boolean {
    const name = parseRef(glob)?.server ?? "*";
    return isWildcard(name)
      ? [...this.servers.values()].every(({ complete }) => complete)
      : (this.servers.get(name)?.complete ?? false);
  }

  /** The entries whose field can govern some call: the conditional ones, and the first that is not. */
  governingEntries(field: EntryField, ref: string): Node[] {
    const entries = this.entriesFor(ref).filter((entry) => entry.has(field));
    const last = entries.findIndex((entry) => entry.get("when").keys.length === 0);
    return last < 0 ? entries : entries.slice(0, last + 1);
  }

  /** The field that governs a call: that of the first matching entry that has it. */
  fieldFor(field: EntryField, ref: string, args: Json | undefined): Node | undefined {
    return this.entriesFor(ref)
      .find((entry) => entry.has(field) && whenHolds(entry.get("when"), args))
      ?.get(field);
  }

  taintList(name: "trusted_sources" | "untrusted_sources" | "block_tainted_into"): StringNode[] {
    return this.node.get("taint_policy").get(name).strings();
  }

  sourceMatch(
    list: "trusted_sources" | "untrusted_sources",
    ref: string,
    resource: string | undefined,
  ): StringNode | undefined {
    return this.taintList(list).find(({ text }) => {
      const subject = text.startsWith(REF_PREFIX) ? ref : resource;
      return subject !== undefined && matchesGlob(text, subject);
    });
  }

  flow(name: "on_leak" | "on_unresolved" | "declassify"): Node {
    return this.node.get("flow").get(name);
  }
}
