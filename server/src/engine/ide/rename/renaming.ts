import { uniqueBy } from "../../base/collections";
import { type Contents, snapshotTools } from "../../formats/files/contents";
import type { Files } from "../../formats/files/files";
import type { Tool } from "../../mcp/definitions/tool";
import { occurrencesIn, textOf } from "../navigation/occurrences";
import { keyOf, leadingTo, nameOf, type Occurrence } from "../places/occurrence";
import { Surroundings } from "../places/surroundings";

/** A tool's name in source code. `line` counts from 1. */
export interface DeclaredName {
  name: string;
  file: string;
  line: number;
}

/** Every file that could name a tool, including those that git or the configuration ignores. */
export interface Scope {
  files: Files;
  allContents: readonly Contents[];
  declaredInCode: readonly DeclaredName[];
  /** A sentence, without its full stop, for each file or folder that could name a tool and cannot be read. */
  unreadable: readonly string[];
  /** Why a file cannot be changed, as the end of a sentence. */
  whyUnwritable(path: string): string | undefined;
}

/** The reason why a rename cannot be done whole, in words for the user. */
export class RenameRefused extends Error {}

export function nameIn(occurrence: Occurrence): string {
  return textOf(occurrence).slice(occurrence.within?.start, occurrence.within?.end);
}

/** One tool or server on its way to a new name, and the places that name it. */
export class Renaming {
  readonly oldName: string;
  readonly surroundings: readonly Surroundings[];
  /** Every occurrence of anything in the scope. */
  readonly all: Occurrence[];
  readonly changed: Occurrence[];
  /** The other tools of each server that has the renamed tool. */
  readonly siblings: readonly Tool[];
  private readonly keys: Set<string>;

  constructor(
    readonly start: Occurrence,
    readonly newName: string,
    readonly scope: Scope,
  ) {
    this.oldName = nameIn(start);
    this.surroundings = scope.allContents
      .filter(({ kind }) => kind !== "source")
      .map((found) => new Surroundings(found, scope.files));
    this.all = this.surroundings.flatMap(occurrencesIn);
    this.keys = new Set(start.keys);

    const servers = start.kind === "tool" ? this.servers() : [];
    const keysIn = (tools: readonly Tool[]): string[] =>
      tools
        .filter(({ name }) => name === this.oldName)
        .map(nameOf)
        .map(keyOf);
    const exact = this.all.filter(({ kind, isGlob }) => kind === start.kind && !isGlob);
    this.spread([...servers.map(keysIn), ...exact.map(({ keys }) => keys)]);
    this.siblings = servers.filter((tools) => keysIn(tools).some((key) => this.keys.has(key))).flat();

    const undos = this.siblings
      .map(({ actionMetadata }) => actionMetadata.at(["undo", "tool"]))
      .filter(({ string }) => string === this.oldName)
      .map((node) => leadingTo("tool", node, "value", []));
    this.changed = uniqueBy([start, ...exact.filter((other) => this.concerns(other)), ...undos], ({ node }) =>
      keyOf(node),
    );
  }

  /** Whether an occurrence, which may be a glob, is about what is being renamed. */
  concerns({ keys }: Pick<Occurrence, "keys">): boolean {
    return keys.some((key) => this.keys.has(key));
  }

  /** The key or value of a changed occurrence, as it will be. */
  textAfter(occurrence: Occurrence): string {
    const text = textOf(occurrence);
    const { start, end } = occurrence.within ?? { start: 0, end: text.length };
    return text.slice(0, start) + this.newName + text.slice(end);
  }

  /** The tools that are served together: in one list, in one folder of snapshots, or by one server of a policy. */
  private servers(): (readonly Tool[])[] {
    return this.surroundings.flatMap(({ contents, policies, files }) => [
      ...contents.toolLists.map(({ tools }) => tools),
      ...(contents.document.name.endsWith(".snap") && contents.toolsNamed(this.oldName).length > 0
        ? [snapshotTools(contents.document, files)]
        : []),
      ...policies().flatMap(({ servers }) => [...servers.values()].map(({ tools }) => [...tools.values()].flat())),
    ]);
  }

  /**
   * Extends the rename to every definition that must keep the same name. Each group holds the keys of such definitions.
   */
  private spread(groups: string[][]): void {
    for (let known = 0; known < this.keys.size;) {
      known = this.keys.size;
      for (const keys of groups) if (this.concerns({ keys })) for (const key of keys) this.keys.add(key);
    }
  }
}
