import { groupBy, memoize, unique } from "../../base/collections";
import { isWildcard } from "../../base/glob";
import { templatesIn } from "../../formats/flow/mentions";
import type { FlowPolicy } from "../../formats/flow/policy";
import { DEFAULT_FOLDERS } from "../../monitor/arguments";
import type { Folders } from "../../monitor/items/item";
import { lowerCase } from "../../monitor/items/lower-case";
import { pointerOf } from "../../monitor/items/pointer";
import type { Entry } from "../../monitor/policy";
import { pointersIn } from "../../monitor/template";
import { isOverTools } from "../../monitor/tool-ref";
import type { Node } from "../../syntax/document/document";
import { type Operation, rename, set } from "../../syntax/edit/operations";
import { foldersOf } from "../simulation/simulate";

/** One argument of the tools of one entry. */
export interface Use {
  entry: Entry<Node>;
  pointer: string;
}

/** A glob that is matched against the names of an argument's items, directly or as part of a resource. */
export interface ArgumentGlob {
  at: Node;
  part: "key" | "value";
  /** What comes before the argument in a resource, such as `file:`. */
  prefix: string;
  glob: string;
  /** A resource can come from the templates of several entries. */
  uses: Use[];
  /** Whether the argument is all that follows the prefix. If not, it is unknown which part of the glob is about it. */
  isWhole: boolean;
}

function directGlobs(entry: Entry<Node>): ArgumentGlob[] {
  const tests = [entry, ...(entry.returns?.private_when ?? [])].flatMap(({ when }) => when);
  const lists = [
    ...tests.map(({ argument, at }) => ({ argument, at })),
    ...(entry.privileged?.unless_vouched ?? []).map(({ argument, at }) => ({ argument, at: at.get("known") })),
  ];
  return lists.flatMap(({ argument, at }) =>
    at.strings().map(({ node, text }): ArgumentGlob => {
      const uses = [{ entry, pointer: pointerOf(argument) }];
      return { at: node, part: "value", prefix: "", glob: text, uses, isWhole: true };
    }),
  );
}

/** The globs over resources that a template with a prefix, such as `file:{path}`, can give. */
function resourceGlobs(policy: FlowPolicy, readers: readonly Node[]): ArgumentGlob[] {
  const templates = policy.entries.flatMap((entry) =>
    templatesIn(entry).map(({ value }) => ({ entry, value, prefix: lowerCase(value.split("{")[0] ?? "") })),
  );
  const written = [
    ...readers.map((at) => ({ at, part: "key" as const, text: at.name })),
    ...[...policy.written.trusted_sources, ...policy.written.untrusted_sources]
      .filter(({ value }) => !isOverTools(value))
      .map(({ at, value }) => ({ at, part: "value" as const, text: value })),
  ];
  // Many globs share a prefix, and so share what is known of its templates.
  const prefixes = unique(templates.map(({ prefix }) => prefix));
  const fittingOf = (text: string): string[] => prefixes.filter((prefix) => lowerCase(text).startsWith(prefix));
  return [...groupBy(written, ({ text }) => JSON.stringify(fittingOf(text))).values()].flatMap((alike) => {
    const own = fittingOf(alike[0].text);
    const fitting = templates.filter(({ prefix }) => own.includes(prefix));
    const length = own[0]?.length ?? 0;
    const uses = fitting.flatMap(({ entry, value }) => pointersIn(value).map((pointer) => ({ entry, pointer })));
    const isWhole = own.length === 1 && fitting.every(({ value }) => /^[^{]+\{[^{}]+\}$/.test(value));
    return alike
      .filter(({ text }) => uses.length > 0 && !isWildcard(text.slice(0, length)))
      .map(({ at, part, text }) => ({
        at,
        part,
        prefix: text.slice(0, length),
        glob: text.slice(length),
        uses,
        isWhole,
      }));
  });
}

/** The `readers` keys of a session and of its steps. */
export function readersKeysOf(session: Node): Node[] {
  return [session, ...session.get("steps").items()].flatMap((holder) => holder.get("readers").members());
}

/** The session that a policy is written in, if it is inline. */
function sessionAround({ node }: FlowPolicy): Node | undefined {
  return node.ancestry.find((holder) => holder !== node && holder.has("steps"));
}

export const argumentGlobsOf = memoize((policy: FlowPolicy): ArgumentGlob[] => {
  const session = sessionAround(policy);
  const readers = [...policy.node.get("readers").members(), ...(session ? readersKeysOf(session) : [])];
  return [...policy.entries.flatMap(directGlobs), ...resourceGlobs(policy, readers)];
});

export function sessionGlobsOf(policy: FlowPolicy, session: Node): ArgumentGlob[] {
  return resourceGlobs(policy, readersKeysOf(session)).filter(({ part }) => part === "key");
}

/**
 * Guesses the root and home folders, which a policy file does not name: a session's defaults, and the folders that hold
 * the file.
 */
export function likelyFolders(policy: FlowPolicy): Partial<Folders>[] {
  const session = sessionAround(policy);
  if (session) return [foldersOf(session)];
  const path = policy.node.file.replaceAll("\\", "/");
  const home = /^([a-z]:)?\/(home|users)\/[^/]+(?=\/)/i.exec(path)?.[0];
  // A policy in a system folder, such as /etc, is not in a project.
  const root = /^(?!\/(etc|usr)\/)([a-z]:)?\/.+(?=\/)/i.exec(path)?.[0];
  return [{ root, home }, DEFAULT_FOLDERS];
}

/** The edit that replaces a glob. Returns nothing if the glob is a key and the new key exists already. */
export function rewrite({ at, part, prefix }: ArgumentGlob, glob: string): Operation | undefined {
  if (part === "value") return set(at, prefix + glob);
  return at.sibling(prefix + glob).exists ? undefined : rename(at, prefix + glob);
}
