import type { Unreadable } from "../engine/formats/files/files";
import { languageOf } from "../engine/source/languages";
import type { Document } from "../engine/syntax/document/document";
import { Catalogue } from "../workspace/catalogue";
import { Sources } from "../workspace/sources";
import { Store } from "../workspace/store";
import { Workspace } from "../workspace/workspace";

/** Work that was too slow for the typing thread is left to the project thread. */
export type Attempt<Result> = { outcome: "done"; result: Result } | { outcome: "too slow" };

let refusals = 0;

function refuse(): never {
  refusals++;
  throw new Error("This work belongs on the project thread");
}

/** The engine turns some errors into findings, so a refusal is told by the count and not by the error. */
export function attempt<Result>(work: () => Result): Attempt<Result> {
  const before = refusals;
  try {
    const result = work();
    if (refusals === before) return { outcome: "done", result };
  } catch (error) {
    if (refusals === before) throw error;
  }
  return { outcome: "too slow" };
}

class UnreadSources extends Sources {
  /** To note an edit, `Sources` lists the file's whole repository. */
  override edited(): void {}
}

class DataStore extends Store {
  override readonly sources = new UnreadSources();

  override get(path: string): Document | Unreadable;
  override get(path: string, wanted: (text: string) => boolean): Document | Unreadable | undefined;
  override get(path: string, wanted?: (text: string) => boolean): Document | Unreadable | undefined {
    if (languageOf(path)) refuse();
    return wanted ? super.get(path, wanted) : super.get(path);
  }
}

class NoCatalogue extends Catalogue {
  override contentsUnder(): never {
    return refuse();
  }
}

/** The typing thread's workspace. It refuses to read source code or to search the workspace, since either can take seconds. */
export class QuickWorkspace extends Workspace {
  override readonly store = new DataStore();
  override readonly catalogue = new NoCatalogue(this.store);
}

/** Call this before other work that takes longer in a larger workspace. */
export function refuseIfQuick(workspace: Workspace): void {
  if (workspace instanceof QuickWorkspace) refuse();
}
