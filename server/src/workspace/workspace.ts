import { basename } from "node:path";
import { once } from "../engine/base/collections";
import { messageOf } from "../engine/base/wording";
import { contentsOf } from "../engine/formats/files/contents";
import { damageIn } from "../engine/formats/files/damage";
import { kindByName } from "../engine/formats/files/file-name";
import { isUnreadable, type Unreadable } from "../engine/formats/files/files";
import { resemblesOurs } from "../engine/formats/files/quick-look";
import { type Options, settingsFor } from "../engine/formats/files/settings";
import { check, type Checked } from "../engine/lint/checking/check";
import { fixAll } from "../engine/lint/checking/fix-all";
import { Document } from "../engine/syntax/document/document";
import { LimitExceeded } from "../engine/syntax/document/syntax";
import { Catalogue } from "./catalogue";
import { hasDataExtension } from "./discover";
import { readText } from "./disk";
import { sourceSettingsFor } from "./source-settings";
import { Store } from "./store";
import { WorkspaceFiles } from "./workspace-files";

/** Stands in for a file that cannot be read, so that the cause is reported as a finding in that file. */
function placeholderFor(path: string, { problem }: Unreadable): Document {
  const problems = [new LimitExceeded(0, `The file ${problem}`).problem];
  return new Document(path, "", undefined, { roots: [], problems, comments: [] });
}

/** The engine, joined to the disk. The command line and the language server both work through this. */
export class Workspace {
  readonly store = new Store();
  readonly catalogue = new Catalogue(this.store);
  options: Options = {};
  /** The configurations and manifests that source code has been read with. */
  private sourceSettingsFiles?: WorkspaceFiles;

  /** An `evidenceRef.ref` is followed only to files under `roots`. */
  constructor(public roots: readonly string[]) {
    this.store.sources.roots = () => this.roots;
    this.store.sources.readSettings = (path) => sourceSettingsFor(path, (this.sourceSettingsFiles ??= this.files()));
  }

  files(): WorkspaceFiles {
    return new WorkspaceFiles(this.store, this.roots, this.catalogue);
  }

  /** Forgets what was worked out from a file or a folder that has changed, in the editor or on the disk. */
  changed(path: string): void {
    this.catalogue.changed(path);
    if (!this.sourceSettingsFiles?.dependsOn(path)) return;
    this.sourceSettingsFiles = undefined;
    this.store.sources.settingsChanged();
  }

  /** Loads the grammars of any source code that these policies, or the policies of these sessions, name as their tools. */
  async loadGrammarsFor(paths: readonly string[]): Promise<void> {
    for (const path of paths.filter(hasDataExtension))
      await this.withGrammars(() => {
        const files = this.files();
        const document = this.store.get(path, (text) => files.mayMatter(path, text));
        const { policies = [], sessions = [] } = document && !isUnreadable(document) ? contentsOf(document) : {};
        const named = sessions
          .flatMap((session) => session.get("policy").strings())
          .map(({ node, text }) => files.open(node.document, text));
        for (const policy of [
          ...policies,
          ...named.flatMap((other) => (isUnreadable(other) ? [] : contentsOf(other).policies)),
        ])
          for (const { node, text } of policy
            .get("servers")
            .members()
            .flatMap((server) => server.get("tools").strings()))
            files.expand(node.document, text);
      });
  }

  /** Does some work, and does it again if it missed the grammar of some source code. */
  async withGrammars<Result>(work: () => Result): Promise<Result> {
    const { grammars } = this.store.sources;
    for (;;) {
      try {
        const result = work();
        if (!grammars.isMissing) return result;
      } catch (error) {
        if (!grammars.isMissing) throw error;
      }
      await grammars.loadMissed();
    }
  }

  /** Returns undefined for an unrelated file. An unreadable file with a name such as `*.tools.json` gets a finding. */
  check(path: string, files = this.files()): (Checked & { unreadable?: Unreadable }) | Unreadable | undefined {
    const document = this.store.get(path, (text) => files.mayMatter(path, text));
    if (!document) return undefined;
    if (isUnreadable(document)) {
      if (document.missing) return document;
      if (settingsFor(path, files).ignored) return undefined;
      const checked = kindByName(path) && check(placeholderFor(path, document), files, this.options);
      return checked ? { ...checked, unreadable: document } : document;
    }
    try {
      const checked = check(document, files, this.options);
      if (!checked) this.store.forget(path);
      return checked;
    } catch (error) {
      // A crash on one file must not stop the others from being checked.
      return { problem: `could not be checked, because Labelwright failed: ${messageOf(error)}`, ours: true };
    }
  }

  /** Like `check`, but no rule is run until the findings are asked for. */
  recognise(path: string, files = this.files()): Checked | undefined {
    const document = this.store.get(path, (text) => files.mayMatter(path, text));
    if (!document || isUnreadable(document)) return undefined;
    const { ignored, kind } = settingsFor(path, files);
    const contents = ignored ? undefined : contentsOf(document, kind);
    if (!contents?.kind) return void this.store.forget(path);
    const findings = once(() => check(document, files, this.options)?.findings ?? []);
    return {
      document,
      contents,
      kind: contents.kind,
      tools: contents.toolCount,
      get findings() {
        return findings();
      },
    };
  }

  /**
   * Says if an unrecognised data file is empty or does not parse, since it may then be a damaged Labelwright file. A
   * file that the user has not `named` is parsed only if it resembles one.
   */
  doubtAbout(path: string, { named }: { named: boolean }): string | undefined {
    // Test runners keep their own snapshots, which are not data, under the same extension as ours.
    if (!hasDataExtension(path) || (!named && path.endsWith(".snap"))) return undefined;
    const text = readText(path);
    if (typeof text !== "string" || !(named || resemblesOurs(basename(path), text))) return undefined;
    const isExempt = kindByName(path) === "config" || settingsFor(path, this.files()).ignored;
    return isExempt ? undefined : damageIn(new Document(path, text), "tools");
  }

  /** The document with every safe fix applied. Nothing is written. */
  fixed(document: Document): Document {
    return fixAll(document, (current) => check(current, this.files(), this.options)?.findings ?? []);
  }
}
