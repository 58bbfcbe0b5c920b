import ignore from "ignore";
import { memoize, unique } from "../../base/collections";
import { BUILT_IN_KINDS, type RestrictedKind } from "../../mcp/definitions/restricted-kinds";
import type { Document, Node } from "../../syntax/document/document";
import { validate } from "../../syntax/validation/validate";
import type { Kind } from "./kind";
import type { Files } from "./files";

export type Severity = "error" | "warning" | "info";

export type AssayVersion = 5 | 6;

/** What the command line or the editor adds to the configuration. */
export interface Options {
  clients?: readonly string[];
}

/** An entry of the configuration's `suppress`. */
export interface Suppression {
  node: Node;
  rules: string[];
  /** Globs over tool names. If there are none, the suppression covers the whole file. */
  tools: string[];
  appliesTo: (path: string) => boolean;
}

/** What the configuration and the options say about one document. */
export interface Settings {
  ignored: boolean;
  /** What to read it as, whatever it looks like. */
  kind?: Kind;
  revision?: string;
  assayVersion?: AssayVersion;
  clients: readonly string[];
  severities: ReadonlyMap<string, Severity | "off">;
  suppressions: readonly Suppression[];
  restrictedKinds: readonly RestrictedKind[];
}

const textsOf = (node: Node): string[] => node.strings().map(({ text }) => text);

/** Patterns as in `.gitignore`, relative to the configuration's folder. */
function pathTest(config: Document, patterns: string[]): (path: string) => boolean {
  const folder = config.path.slice(0, -config.name.length);
  const matcher = ignore({ ignorecase: false, allowRelativePaths: true }).add(
    patterns.map((pattern) => pattern.replace(/^\.\//, "/")),
  );
  return (path) => matcher.ignores(path.slice(folder.length).replaceAll("\\", "/"));
}

/** A configuration file. If it has an error, that is reported, and none of its settings apply until it is mended. */
class Config {
  readonly suppressions: Suppression[];
  private readonly ignores: (path: string) => boolean;
  private readonly kinds: { test: (path: string) => boolean; kind: Kind }[];

  constructor(private readonly root: Node) {
    const { document } = root;
    this.ignores = pathTest(document, textsOf(root.get("ignore")));
    this.kinds = root
      .get("kinds")
      .members()
      .map(({ name, string }) => ({ test: pathTest(document, [name]), kind: string as Kind }));
    this.suppressions = root
      .get("suppress")
      .items()
      .map((node) => ({
        node,
        rules: textsOf(node.get("rule")),
        tools: textsOf(node.get("tool")),
        appliesTo: node.has("file") ? pathTest(document, textsOf(node.get("file"))) : () => true,
      }));
  }

  settingsFor(path: string): Settings {
    const { root } = this;
    const isItself = path === root.document.path;
    return {
      ignored: !isItself && this.ignores(path),
      kind: this.kinds.find(({ test }) => test(path))?.kind,
      revision: root.get("protocol").string,
      assayVersion: root.get("assay_version").value as AssayVersion | undefined,
      clients: textsOf(root.get("clients")),
      severities: new Map(
        root
          .get("rules")
          .members()
          .map(({ name, string }) => [name, string as Severity | "off"]),
      ),
      suppressions: this.suppressions.filter(({ appliesTo }) => appliesTo(path)),
      restrictedKinds: [
        ...((root.get("restricted_kinds").value ?? []) as unknown as RestrictedKind[]),
        ...BUILT_IN_KINDS,
      ],
    };
  }
}

const DEFAULTS: Settings = {
  ignored: false,
  clients: [],
  severities: new Map(),
  suppressions: [],
  restrictedKinds: BUILT_IN_KINDS,
};

export function isBrokenConfig({ roots: [root], problems }: Document): boolean {
  return problems.length > 0 || (root !== undefined && root.value !== null && validate(root, "config").length > 0);
}

export const readConfig = memoize((document: Document): Config | undefined => {
  const [root] = document.roots;
  return root?.object && !isBrokenConfig(document) ? new Config(root) : undefined;
});

export function settingsFor(path: string, files: Files, options: Options = {}): Settings {
  const config = files.configFor(path);
  const settings = (config && readConfig(config)?.settingsFor(path)) ?? DEFAULTS;
  return { ...settings, clients: unique([...settings.clients, ...(options.clients ?? [])]).sort() };
}
