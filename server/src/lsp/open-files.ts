import { existsSync } from "node:fs";
import { Document, type Format } from "../engine/syntax/document/document";
import { hasDataExtension } from "../workspace/discover";
import { isWithin } from "../workspace/paths";
import type { Store } from "../workspace/store";
import { markFromClient } from "./convert";

const LANGUAGE_FORMATS: Record<string, Format> = { json: "json", jsonc: "json", jsonl: "jsonl", yaml: "yaml" };

/** What the client holds of an open file. */
export interface Typed {
  text: string;
  languageId: string;
}

interface OpenFile extends Typed {
  onDisk: "present" | "deleted" | "not yet";
}

/**
 * Lays the client's texts over the disk's. VS Code can hold a file for minutes after its tab is closed, so a file that
 * is deleted counts as gone even while it is open, until it is typed in or comes back.
 */
export class OpenFiles {
  private readonly files = new Map<string, OpenFile>();
  /** The files that were on the disk when the client had them, whether it still has them or not. */
  private readonly seenOnDisk = new Set<string>();

  constructor(private readonly store: Store) {}

  has(path: string): boolean {
    const file = this.files.get(path);
    return file !== undefined && file.onDisk !== "deleted";
  }

  /** In the order in which they were opened. */
  paths(): string[] {
    return [...this.files.keys()].filter((path) => this.has(path));
  }

  edited(path: string, typed: Typed): void {
    const isPresent = this.files.get(path)?.onDisk === "present" || existsSync(path);
    this.files.set(path, { ...typed, onDisk: isPresent ? "present" : "not yet" });
    if (isPresent) this.seenOnDisk.add(path);
    this.layOver(path, typed);
  }

  closed(path: string): void {
    this.files.delete(path);
    this.lift(path);
  }

  /**
   * Returns the files that have left the disk since the client opened them. A watcher says nothing of a file that comes and
   * goes within one of its batches, as in two quick renames, so that file's findings and preview would stay on show.
   */
  takeVanished(): string[] {
    const vanished = [...this.seenOnDisk].filter((path) => !existsSync(path));
    for (const path of vanished) this.seenOnDisk.delete(path);
    return vanished;
  }

  /** Returns the open files, at or under a path, that have gone or come back. */
  changedOnDisk(changed: string): string[] {
    const affected: string[] = [];
    for (const [path, file] of this.files) {
      if (!path.startsWith(changed) || !isWithin(changed, path)) continue;
      const before = file.onDisk;
      if (existsSync(path)) file.onDisk = "present";
      else if (before === "present" || path === changed) file.onDisk = "deleted";
      if ((before === "deleted") === (file.onDisk === "deleted")) continue;
      if (file.onDisk === "deleted") this.lift(path);
      else this.layOver(path, file);
      affected.push(path);
    }
    return affected;
  }

  private layOver(path: string, { text, languageId }: Typed): void {
    const { store } = this;
    const sourceParser = store.sources.parserFor(path);
    const format = (hasDataExtension(path) ? undefined : LANGUAGE_FORMATS[languageId]) ?? sourceParser;
    if (sourceParser) store.sources.edited(path, text);
    store.overlay(path, (earlier) => markFromClient(new Document(path, text, format, earlier)));
  }

  private lift(path: string): void {
    this.store.dropOverlay(path);
    this.store.sources.closed(path);
  }
}
