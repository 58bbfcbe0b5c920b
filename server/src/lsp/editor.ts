import {
  type ClientCapabilities,
  type Connection,
  type Location,
  TextDocuments,
  type TextEdit,
  type WorkspaceEdit,
} from "vscode-languageserver/node";
import { TextDocument } from "vscode-languageserver-textdocument";
import { type Part, spanOf } from "../engine/syntax/document/locate";
import type { Node } from "../engine/syntax/document/document";
import { toPath, toRange, toUri } from "./convert";
import type { Typed } from "./open-files";
import type { InitializationOptions } from "./protocol";

/** Whoever keeps up with the client's files. */
interface Follower {
  edited(path: string, typed: Typed): void;
  closed(path: string): void;
  changedOnDisk(path: string): void;
}

/** The client's open files and capabilities. */
export class Editor {
  capabilities: ClientCapabilities = {};
  options: InitializationOptions = {};
  /** Kept after a file is closed, so that its findings are cleared under the URI that they were sent for. */
  private readonly spellings = new Map<string, string>();
  private readonly open = new Map<string, TextDocument>();

  listen(connection: Connection, follower: Follower): void {
    const documents = new TextDocuments(TextDocument);
    documents.onDidChangeContent(({ document }) => {
      const path = toPath(document.uri);
      this.open.set(path, document);
      this.spellings.set(path, document.uri);
      follower.edited(path, { text: document.getText(), languageId: document.languageId });
    });
    documents.onDidSave(({ document }) => {
      if (!this.watchesDisk) follower.changedOnDisk(toPath(document.uri));
    });
    documents.onDidClose(({ document }) => {
      const path = toPath(document.uri);
      this.open.delete(path);
      follower.closed(path);
    });
    documents.listen(connection);
  }

  get watchesDisk(): boolean {
    return this.capabilities.workspace?.didChangeWatchedFiles?.dynamicRegistration ?? false;
  }

  opened(path: string): TextDocument | undefined {
    return this.open.get(path);
  }

  openPaths(): string[] {
    return [...this.open.keys()];
  }

  /** Whether the editor itself checks the syntax of an open file, in which case we must not repeat that. */
  hasOwnSupport(path: string): boolean {
    return this.options.syntaxCheckedByEditor?.includes(this.open.get(path)?.languageId ?? "") ?? false;
  }

  /** An edit that creates a file, or undefined if the client cannot create files. */
  creation(path: string, text: string): WorkspaceEdit | undefined {
    if (!this.capabilities.workspace?.workspaceEdit?.resourceOperations?.includes("create")) return undefined;
    const uri = this.uriOf(path);
    const start = { line: 0, character: 0 };
    return {
      documentChanges: [
        { kind: "create", uri },
        { textDocument: { uri, version: null }, edits: [{ range: { start, end: start }, newText: text }] },
      ],
    };
  }

  /** A file's URI, spelt as the client last spelt it. */
  uriOf(path: string): string {
    return this.spellings.get(path) ?? toUri(path);
  }

  locationOf(node: Node, part?: Part): Location {
    return { uri: this.uriOf(node.document.path), range: toRange(node.document, spanOf(node, part)) };
  }

  /** Names each document's version where the client understands that, so that an edit to stale text is refused. */
  workspaceEdit(changes: Iterable<[path: string, edits: TextEdit[]]>): WorkspaceEdit {
    if (!this.capabilities.workspace?.workspaceEdit?.documentChanges)
      return { changes: Object.fromEntries([...changes].map(([path, edits]) => [this.uriOf(path), edits])) };
    return {
      documentChanges: [...changes].map(([path, edits]) => ({
        textDocument: { uri: this.uriOf(path), version: this.open.get(path)?.version ?? null },
        edits,
      })),
    };
  }
}
