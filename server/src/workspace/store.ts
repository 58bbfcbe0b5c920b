import { kindByName } from "../engine/formats/files/file-name";
import type { Unreadable } from "../engine/formats/files/files";
import { isEvidentlyOurs } from "../engine/formats/files/quick-look";
import { languageOf } from "../engine/source/languages";
import { Document } from "../engine/syntax/document/document";
import { LARGEST_TEXT, TOO_LARGE } from "../engine/syntax/document/syntax";
import { inspect, readHead, readText } from "./disk";
import { Sources } from "./sources";

/** A larger source file is a generated bundle, and takes seconds to parse. */
const LARGEST_SOURCE_MB = 2;

type Parse = (earlier: Document | undefined) => Document;

/** Documents by absolute path: an editor's unsaved text where there is some, and otherwise the disk's. */
export class Store {
  readonly sources = new Sources();
  private readonly unsaved = new Map<string, { parse: Parse; latest?: Document; version?: number }>();
  private readonly cached = new Map<string, { stamp: string; version: number; document: Document }>();

  /** `parse` is called only when the text is needed, so that a burst of keystrokes is parsed once. */
  overlay(path: string, parse: Parse): void {
    this.unsaved.set(path, { parse, latest: this.unsaved.get(path)?.latest });
    this.forget(path);
  }

  dropOverlay(path: string): void {
    this.unsaved.delete(path);
  }

  forget(path: string): void {
    this.cached.delete(path);
  }

  get(path: string): Document | Unreadable;
  /** Skips a file whose text on disk is not `wanted`, unless it has a name such as `*.policy.yaml`. */
  get(path: string, wanted: (text: string) => boolean): Document | Unreadable | undefined;
  get(path: string, wanted?: (text: string) => boolean): Document | Unreadable | undefined {
    const unsaved = this.unsaved.get(path);
    if (unsaved) {
      const version = this.versionOf(path);
      const latest = unsaved.version === version && unsaved.latest ? unsaved.latest : unsaved.parse(unsaved.latest);
      return Object.assign(unsaved, { latest, version: latest.lifted?.needsGrammar ? undefined : version }).latest;
    }
    const stats = inspect(path);
    const namedLikeOurs = kindByName(path) !== undefined;
    if ("problem" in stats) return namedLikeOurs ? { ...stats, ours: true } : stats;
    const stamp = `${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}`;
    const known = this.cached.get(path);
    if (known?.stamp === stamp && known.version === this.versionOf(path)) return known.document;

    const tooLarge = stats.size > LARGEST_TEXT && !languageOf(path);
    const text = tooLarge ? readHead(path) : readText(path, stats);
    if (typeof text !== "string") {
      const head = stats.isFile() ? readHead(path) : undefined;
      return {
        ...text,
        ours: namedLikeOurs || (typeof head === "string" && isEvidentlyOurs(head.replaceAll("\0", ""))),
      };
    }
    if (wanted && !namedLikeOurs && !wanted(text)) return undefined;
    if (languageOf(path) && text.length > LARGEST_SOURCE_MB * 2 ** 20)
      return { problem: `is source code of more than ${LARGEST_SOURCE_MB} MB` };
    if (languageOf(path)) this.sources.take(path, text);
    const document = new Document(path, text, this.sources.parserFor(path), tooLarge ? TOO_LARGE : "not being edited");
    if (!document.lifted?.needsGrammar) this.cached.set(path, { stamp, version: this.versionOf(path), document });
    return document;
  }

  /** What a source file declares depends on the other files of its project. */
  private versionOf(path: string): number {
    return languageOf(path) ? this.sources.version : 0;
  }
}
