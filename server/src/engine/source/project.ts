import isEqual from "fast-deep-equal";
import { groupBy, memoize, once, unique } from "../base/collections";
import { Lines } from "../syntax/document/lines";
import { childOf, type Parsed } from "../syntax/document/syntax";
import { difference } from "../syntax/document/text-edit";
import { type Language, languageOf } from "./languages";
import { folderOf, foldersAbove } from "./lowering/paths";
import { isPackageFile, Modules, type ProjectFiles, type SourceModule } from "./program/modules";
import { afterEdit, type FileReading, labelsAndCommentsIn, NOTHING_READ, toParsed } from "./read-file";
import { type LeftOut, ServerCode, type SourceSettings } from "./reading/server-code";
import type { SourceFile } from "./reading/source-file";
import { ServerResults } from "./results/server-results";
import { TestCode } from "./test-code";
import { MAY_DECLARE, mayHoldLabels, MENTIONS_MCP } from "./tools/signs";
import { showsATool } from "./unparsed";

/** FastMCP makes these servers' tools from an API's description, or from another server's list. */
const TAKES_TOOLS_FROM_ELSEWHERE = /\bFastMCP\.(from_openapi|from_fastapi|as_proxy)\(/g;

const linesOf = memoize(({ text }: SourceModule) => new Lines(text));
const isConfigured = ({ wrappers, captured }: SourceSettings): boolean => wrappers.length + captured.length > 0;

/**
 * The source code of a repository. Each package in it is searched for tools when one of its files is first asked
 * about, and imports are followed into any other.
 */
export class SourceProject {
  readonly modules: Modules;
  private readonly tests: TestCode;
  private readonly ownPaths: string[];
  private readonly packageFolders: Set<string>;
  private readonly packageOfFile = new Map<string, string>();
  private readonly usingMcp = new Map<string, boolean>();
  private servers = new WeakMap<SourceSettings, Map<string, ServerCode>>();
  private readonly readings = new Map<string, FileReading>();

  /** `locate` turns a path within the project into the one that documents have. */
  constructor(
    files: Omit<ProjectFiles, "loweringOf">,
    private readonly locate: (path: string) => string,
  ) {
    const all: ProjectFiles = { ...files, loweringOf: (path) => languageOf(path)?.lowering };
    this.tests = new TestCode(all);
    this.ownPaths = this.tests.otherPaths();
    this.modules = new Modules({ ...all, paths: this.ownPaths });
    this.packageFolders = new Set(files.paths.filter(isPackageFile).map(folderOf));
  }

  private readonly byPackage = once(() => groupBy(this.modules.paths, (path) => this.packageOf(path)));

  readonly languages = once((): Language[] => unique(this.modules.paths.flatMap((path) => languageOf(path) ?? [])));

  /** Forgets what was worked out from a file's old text. */
  changed(path: string): void {
    this.modules.forget(path);
    this.tests.forget(path);
    this.servers = new WeakMap();
    this.readings.clear();
    this.usingMcp.delete(this.packageOf(path));
  }

  /** True if an edit has made a test of some file, or the reverse. The project must then be made anew. */
  get hasOtherTests(): boolean {
    return !isEqual(this.tests.otherPaths(), this.ownPaths);
  }

  /** Returns the files that are searched together with one. */
  filesWith(path: string): readonly string[] {
    return this.byPackage().get(this.packageOf(path)) ?? [];
  }

  /** False for nearly all code, so that no grammar is loaded for it. */
  mayDeclareTools(path: string, settings: SourceSettings): boolean {
    if (!this.modules.has(path)) return false;
    const key = this.packageOf(path);
    const isAboutTools = (other: string): boolean => {
      const text = this.modules.glanceAt(other);
      return MENTIONS_MCP.test(text) && MAY_DECLARE.test(text);
    };
    if (!this.usingMcp.has(key)) this.usingMcp.set(key, this.filesWith(path).some(isAboutTools));
    return isConfigured(settings) || (this.usingMcp.get(key) ?? false);
  }

  /** `text` may differ from the project's own, as when a fix is tried or a key was just pressed. */
  parse(path: string, text: string, settings: SourceSettings): Parsed {
    const settled = this.readings.get(path) ?? this.read(path, settings);
    this.readings.set(path, settled);
    if (text === this.modules.textOf(path)) return toParsed(settled, this.placesIn(this.modules));
    const modules = this.modules.withText(path, text);
    const module = modules.get(path);
    const isSearched = this.modules.has(path);
    const reading =
      module &&
      afterEdit(settled, module, modules, (edited) =>
        isSearched
          ? new ServerCode(modules, this.filesWith(path), settings, {
              ...edited,
              settled: this.serverOf(path, settings),
            }).toolsIn(path)
          : [],
      );
    return toParsed(reading ?? NOTHING_READ, this.placesIn(modules));
  }

  /** True if a text differs from the project's only within a declaration that no other code has a part in. */
  isConfined(path: string, text: string): boolean {
    const edit = difference(this.modules.textOf(path), text);
    if (edit.text === "" && edit.start === edit.end) return true;
    return (this.readings.get(path)?.tools ?? []).some(({ syntax, slot }) => {
      const annotations = childOf(syntax, "annotations");
      return (
        slot !== undefined &&
        syntax.start < edit.start &&
        edit.end < syntax.end &&
        (!annotations || annotations.keySpan !== undefined)
      );
    });
  }

  private read(path: string, settings: SourceSettings): FileReading {
    const server = this.mayDeclareTools(path, settings) ? this.serverOf(path, settings) : undefined;
    const tools = server?.toolsIn(path) ?? [];
    const leftOut = server ? this.leftOutOf(path, server, settings) : [];
    const module =
      tools.length + leftOut.length > 0 || mayHoldLabels(this.modules.textOf(path))
        ? this.modules.get(path)
        : undefined;
    if (!module) return { ...NOTHING_READ, leftOut };
    const looseFunctions = once(
      () => server?.looseFunctionsIn(module) ?? new ServerResults(this.modules, path).looseIn(module),
    );
    return { module, tools, leftOut, looseFunctions, ...labelsAndCommentsIn(module, this.modules, tools) };
  }

  private leftOutOf(path: string, server: ServerCode, settings: SourceSettings): LeftOut[] {
    const unread = server.unread();
    const skipped = this.modules.skipped.get(path);
    const stop = server.limitsReached.find((place) => place.path === path);
    // A library that registers the tools of the packages around it is read with those.
    const isUnread = unread?.span.path === path && !this.isImported(path);
    return [
      ...(isUnread ? [unread] : []),
      ...(stop ? [{ kind: "limit" as const, span: stop, reason: "it takes too many steps to evaluate" }] : []),
      ...(skipped ? [{ kind: "limit" as const, span: { start: 0, end: 0 }, reason: skipped }] : []),
      ...this.lostToSyntaxError(path, server),
      ...(unread || settings.captured.length > 0 ? [] : this.takenFromElsewhere(path)),
    ];
  }

  private takenFromElsewhere(path: string): LeftOut[] {
    for (const { 0: call, index: start } of this.modules.textOf(path).matchAll(TAKES_TOOLS_FROM_ELSEWHERE))
      if (this.modules.get(path)?.tree.rootNode.descendantForIndex(start, start + 1)?.type === "identifier")
        return [{ kind: "some", span: { start, end: start + call.length } }];
    return [];
  }

  /** A file in which some tool was read reports its syntax error itself. */
  private lostToSyntaxError(path: string, server: ServerCode): LeftOut[] {
    if (this.modules.isKnownSound(path) || server.toolsIn(path).length > 0) return [];
    return showsATool(this.modules.textOf(path)) && this.modules.get(path)?.isDamaged
      ? [{ kind: "limit", span: { start: 0, end: 0 }, reason: "it cannot be parsed" }]
      : [];
  }

  private placesIn(modules: Modules): SourceFile["placesOf"] {
    return ({ chain }) =>
      chain.flatMap(({ path, start, end, message }) => {
        const module = modules.get(path);
        if (!module) return [];
        const lines = linesOf(module);
        return {
          path: this.locate(path),
          start: lines.positionAt(start),
          end: lines.positionAt(Math.min(end, lines.lineEndAt(start))),
          message,
        };
      });
  }

  private serverOf(path: string, settings: SourceSettings): ServerCode {
    const key = this.packageOf(path);
    const servers = this.servers.get(settings) ?? new Map<string, ServerCode>();
    const server = servers.get(key) ?? new ServerCode(this.modules, this.filesWith(path), settings);
    this.servers.set(settings, servers.set(key, server));
    return server;
  }

  private folderOfPackage(path: string): string {
    return foldersAbove(path).find((folder) => this.packageFolders.has(folder)) ?? "";
  }

  private packageOf(path: string): string {
    const key = this.packageOfFile.get(path) ?? `${languageOf(path)?.family} ${this.folderOfPackage(path)}`;
    this.packageOfFile.set(path, key);
    return key;
  }

  private isImported(path: string): boolean {
    const folder = this.folderOfPackage(path);
    const own = this.packageOf(path);
    const name = [...this.modules.packages].find(([, other]) => other === folder)?.[0];
    const spelt = name?.replace(/\W/g, ".");
    // The name comes first, because a search for it is far quicker than one for every import.
    const imports = new RegExp(String.raw`${spelt}\b(?<=(from|import|use) +["']?${spelt})`);
    return (
      name !== undefined &&
      this.modules.paths.some((other) => this.packageOf(other) !== own && imports.test(this.modules.textOf(other)))
    );
  }
}
