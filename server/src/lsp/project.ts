import { basename } from "node:path";
import type { Kind } from "../engine/formats/files/contents";
import { CONFIG_NAMES } from "../engine/formats/files/marker";
import type { Checked } from "../engine/lint/checking/check";
import { languageOf } from "../engine/source/languages";
import { unique } from "../engine/base/collections";
import { discover, discoverAt, isDiscoverable } from "../workspace/discover";
import { isFolder } from "../workspace/disk";
import { isWithin } from "../workspace/paths";
import { Workspace } from "../workspace/workspace";
import type { WorkspaceFiles } from "../workspace/workspace-files";
import { OpenFiles, type Typed } from "./open-files";
import { attempt, QuickWorkspace } from "./quick-workspace";
import type { Thread } from "./thread-protocol";

/** How long a thread goes on checking files before it looks for new messages. */
const SLICE_MS = 15;
const TYPING_PAUSE_MS = 400;
/** The kinds of file whose findings can depend on source code that they do not name. */
const READERS_OF_CODE = new Set<Kind | undefined>(["source", "policy", "session", "config"]);

function* dataFilesUnder(root: string): Generator<string> {
  for (const path of discover(root)) if (!languageOf(path)) yield path;
}

function* sourceFilesUnder(root: string): Generator<string> {
  for (const path of discover(root)) if (languageOf(path)) yield path;
}

export interface ProjectListener {
  /** `now` is absent if the file is gone, or is not ours. */
  checked(path: string, now: Checked | undefined, before: Checked | undefined): void;
  failed(path: string, error: unknown): void;
  /** How many files a scan has looked at, or nothing once it has ended. */
  scanning?(count: number | undefined): void;
  /** Another thread has to check this file from now on. */
  handedOver?(path: string, thread: Exclude<Thread, "typing">): void;
  /** Resolves once the other threads have checked their shares. */
  othersSettled?(): Promise<unknown>;
}

/** Keeps the findings of one thread's share of the files current: first whatever a change affects, then any scan. */
export class Project {
  readonly workspace: Workspace;
  private readonly open: OpenFiles;
  private readonly known = new Map<string, { checked?: Checked; files: WorkspaceFiles }>();
  private readonly stale = new Set<string>();
  private scans: Iterator<string, unknown>[] = [];
  private scanned = 0;
  private typingPause?: NodeJS.Timeout;
  private typingPaused?: Promise<void>;
  private sourcesVersion = 0;
  private scheduled = false;
  private readonly loadingGrammars = new Set<Promise<unknown>>();

  /** The files whose next check is reported even if they are not ours, because another thread's findings may be on show. */
  private readonly takenOver = new Set<string>();
  /** The open files that the typing thread has found too slow. The project thread checks them until they are closed. */
  private readonly slow = new Set<string>();

  constructor(
    private readonly thread: Thread,
    private readonly listener: ProjectListener,
  ) {
    this.workspace = thread === "typing" ? new QuickWorkspace([]) : new Workspace([]);
    this.open = new OpenFiles(this.workspace.store);
  }

  threadFor(path: string): Thread {
    if (!this.open.has(path)) return "scan";
    return languageOf(path) || this.slow.has(path) ? "project" : "typing";
  }

  takeOver(path: string): void {
    if (this.thread === "project") this.slow.add(path);
    this.takenOver.add(path);
    this.stale.add(path);
    this.schedule();
  }

  cancelScan(): void {
    this.scans = [];
  }

  rescan(): void {
    this.workspace.store.sources.clear();
    this.sourcesVersion = this.workspace.store.sources.version;
    this.workspace.catalogue.clear();
    // Data files come first, because one package of source code can take seconds.
    this.scans = [];
    this.scan(dataFilesUnder);
    this.scan(sourceFilesUnder);
    for (const path of this.known.keys()) this.stale.add(path);
    this.schedule();
  }

  edited(path: string, typed: Typed): void {
    this.open.edited(path, typed);
    this.changed(path);
  }

  closed(path: string): void {
    this.open.closed(path);
    this.slow.delete(path);
    this.listener.handedOver?.(path, "scan");
    this.changed(path);
  }

  watcherReported(paths: readonly string[]): void {
    for (const path of unique([...paths, ...this.open.takeVanished()])) this.changedOnDisk(path);
  }

  /** `path` may be a folder: when one is moved or deleted, a watcher does not report the files in it. */
  changedOnDisk(path: string): void {
    if (basename(path) === ".gitignore") return this.rescan();
    const { store, catalogue } = this.workspace;
    for (const open of this.open.changedOnDisk(path)) {
      if (!this.open.has(open)) this.listener.handedOver?.(open, "scan");
      this.changed(open);
    }
    store.forget(path);
    store.sources.changedOnDisk(path);
    for (const other of this.known.keys()) if (other.startsWith(path) && isWithin(path, other)) this.stale.add(other);
    if (isFolder(path)) {
      this.scan((root) => discoverAt(root, path));
      catalogue.clear();
    }
    this.changed(path);
  }

  /** A file as it is now. Outside this thread's share, no rule is run until its findings are asked for. */
  current(path: string, files?: WorkspaceFiles): Checked | undefined {
    if (this.stale.has(path)) this.recheck(path);
    const known = this.known.get(path);
    return known ? known.checked : this.workspace.recognise(path, files);
  }

  currentOfEach(paths: readonly string[]): Checked[] {
    const files = this.workspace.files();
    return paths.flatMap((path) => this.current(path, files) ?? []);
  }

  /** Resolves once this thread has no work left. */
  async idle(): Promise<void> {
    while (this.isBusy)
      await Promise.all([...this.loadingGrammars, this.typingPaused, new Promise((resolve) => setImmediate(resolve))]);
  }

  /** Resolves once no thread has work left. */
  async settled(): Promise<void> {
    do {
      await this.idle();
      await this.listener.othersSettled?.();
    } while (this.isBusy);
  }

  /** This thread's share and the open files, once all pending work is done. */
  async all(): Promise<Checked[]> {
    await this.settled();
    return this.withGrammars(() => this.currentOfEach(unique([...this.known.keys(), ...this.open.paths()])));
  }

  /** Does some work, and does it again if it missed the grammar of some source code. */
  async withGrammars<Result>(work: () => Result): Promise<Result> {
    for (;;) {
      const result = await this.workspace.withGrammars(() => ({ value: work(), awaited: [...this.loadingGrammars] }));
      if (result.awaited.length === 0) return result.value;
      await Promise.all(result.awaited);
    }
  }

  private get isBusy(): boolean {
    return this.scheduled || this.loadingGrammars.size > 0 || this.typingPause !== undefined;
  }

  private scan(filesUnder: (root: string) => Iterator<string, unknown>): void {
    if (this.thread === "scan") this.scans.push(...this.workspace.roots.map(filesUnder));
  }

  private changed(path: string): void {
    // A changed configuration can bring in files that were ignored or unrecognised, so scan again.
    if (CONFIG_NAMES.includes(basename(path))) this.rescan();
    this.workspace.changed(path);
    this.settleSoon();
    this.stale.add(path);
    for (const [other, { files }] of this.known) if (files.dependsOn(path)) this.stale.add(other);
    this.schedule();
  }

  /** A change to one source file can change the tools of any other. Those are read again when the typing pauses. */
  private settleSoon(): void {
    const { sources } = this.workspace.store;
    if (!sources.isUnsettled && sources.version === this.sourcesVersion) return;
    if (this.typingPause) return void this.typingPause.refresh();
    this.typingPaused = new Promise<void>((resolve) => (this.typingPause = setTimeout(resolve, TYPING_PAUSE_MS))).then(
      () => {
        this.typingPause = undefined;
        sources.settle();
        this.sourcesVersion = sources.version;
        for (const [other, { checked }] of this.known) if (READERS_OF_CODE.has(checked?.kind)) this.stale.add(other);
        const outdated = sources.takeOutdated();
        if (outdated.kind === "some") for (const other of outdated.paths) this.stale.add(other);
        else this.scan(sourceFilesUnder);
        for (const other of this.open.paths().filter(languageOf)) this.stale.add(other);
        this.schedule();
      },
    );
  }

  private isInScope(path: string): boolean {
    return this.open.has(path) || this.workspace.roots.some((root) => isDiscoverable(root, path));
  }

  private recheck(path: string): void {
    this.stale.delete(path);
    if (this.threadFor(path) !== this.thread) this.known.delete(path);
    else if (this.isInScope(path)) this.check(path);
    else this.record(path, undefined, this.workspace.files());
  }

  private check(path: string): void {
    const { workspace } = this;
    const files = workspace.files();
    try {
      const tried = attempt(() => workspace.check(path, files));
      if (tried.outcome === "too slow") return this.leaveToProjectThread(path);
      const grammar = workspace.store.sources.grammars.loadMissed();
      if (grammar) return this.recheckAfter(grammar, path);
      const { result } = tried;
      if (result && "problem" in result && this.open.has(path)) this.listener.failed(path, result.problem);
      this.record(path, result && "problem" in result ? undefined : result, files);
    } catch (error) {
      this.listener.failed(path, error);
    }
  }

  private record(path: string, checked: Checked | undefined, files: WorkspaceFiles): void {
    const before = this.known.get(path)?.checked;
    const isFollowed = checked !== undefined || this.open.has(path);
    if (isFollowed) this.known.set(path, { checked, files });
    else this.known.delete(path);
    if (this.takenOver.delete(path) || isFollowed || before) this.listener.checked(path, checked, before);
  }

  private leaveToProjectThread(path: string): void {
    this.slow.add(path);
    this.known.delete(path);
    this.listener.handedOver?.(path, "project");
  }

  private recheckAfter(grammar: Promise<unknown>, path: string): void {
    const loading: Promise<unknown> = grammar
      .then(
        () => this.recheck(path),
        (error: unknown) => this.listener.failed(path, error),
      )
      .finally(() => this.loadingGrammars.delete(loading));
    this.loadingGrammars.add(loading);
  }

  /** Does one piece of work, and returns whether there was any. */
  private step(): boolean {
    const [first] = this.stale;
    const path =
      this.open
        .paths()
        .reverse()
        .find((candidate) => this.stale.has(candidate)) ?? first;
    if (path !== undefined) this.recheck(path);
    else if (this.scans[0]) {
      const next = this.scans[0].next();
      if (next.done) this.scans.shift();
      else if (!this.known.has(next.value) && !this.open.has(next.value)) this.check(next.value);
      this.scanned++;
    } else return false;
    return true;
  }

  private schedule(): void {
    if (this.scheduled) return;
    this.scheduled = true;
    setImmediate(() => {
      const deadline = performance.now() + SLICE_MS;
      let more = true;
      while (more && performance.now() < deadline) more = this.step();
      if (this.scans.length === 0) this.scanned = 0;
      this.listener.scanning?.(this.scans.length > 0 ? this.scanned : undefined);
      this.scheduled = false;
      if (more) this.schedule();
    });
  }
}
