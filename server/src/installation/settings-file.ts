import { type JsonObject, toPointer } from "../engine/base/json";
import { Document, type Node } from "../engine/syntax/document/document";
import { applyChanges } from "../engine/syntax/edit/apply";
import { append, type Operation, remove, set } from "../engine/syntax/edit/operations";
import { HOSTS } from "../guard/hosts";
import type { HostName } from "../guard/hosts/host";
import { isHookCommand } from "./hook-command";
import { SETUPS } from "./hosts";

/** Finds, adds and removes the guard's hooks in the text of a host's settings, and keeps all else as it is. */

function rootOf(document: Document): Node {
  const root = document.roots[0];
  const problem = document.problems[0];
  if (problem)
    throw new Error(`${document.path}:${document.lines.positionAt(problem.start).line + 1}: ${problem.message}`);
  if (!root?.object || document.roots.length > 1) throw new Error(`${document.path} does not hold one JSON object`);
  if (document.duplicateKeys(0).length > 0) throw new Error(`${document.path} has a key twice; keep only one`);
  return root;
}

function edited(document: Document, operations: Operation[]): Document {
  const changed = operations.length === 0 ? document : applyChanges(document, [{ rootIndex: 0, operations }]);
  if (!changed) throw new Error(`${document.path} is laid out in a way that cannot be edited safely`);
  return changed;
}

function hooksOfEvent(event: Node, host: HostName): Node[] {
  return event
    .items()
    .flatMap((item) => (item.has("hooks") ? item.get("hooks").items() : [item]))
    .filter((hook) => isHookCommand(hook.get("command").string ?? "", host));
}

/** The guard's hooks in a file. Throws if it is not a JSON object. */
export function hooksIn(document: Document, host: HostName): Node[] {
  if (document.text.trim() === "") return [];
  return rootOf(document)
    .get("hooks")
    .members()
    .flatMap((event) => hooksOfEvent(event, host));
}

/** What to remove with a hook: the largest list or object around it that holds nothing else. */
function withItsWrapping(node: Node): Node {
  const { parent } = node;
  const isAlone = parent?.isList ? parent.items().length === 1 : parent?.keys.length === 1 || node.key === "hooks";
  return parent?.parent && isAlone ? withItsWrapping(parent) : node;
}

/** The group in which a hook stands, if it limits the hook to some tools. */
export function narrowingGroupOf(hook: Node): Node | undefined {
  const group = hook.parent?.parent;
  return [hook, group].find((node) => !["", "*", ".*"].includes(node?.get("matcher").string ?? ""));
}

const entryOf = (hook: JsonObject, host: HostName): JsonObject => (SETUPS[host].groupsHooks ? { hooks: [hook] } : hook);

function placing(hook: JsonObject, event: Node, host: HostName): Operation[] {
  if (event.exists && !event.isList)
    throw new Error(`${event.document.path} has something other than a list at ${toPointer(event.path)}`);
  const all = hooksOfEvent(event, host);
  const kept = all.find((found) => !narrowingGroupOf(found));
  if (!kept) return append(event, [entryOf(hook, host)]);
  const update = JSON.stringify(kept.value) === JSON.stringify(hook) ? [] : [set(kept, hook)];
  const others = all.filter((found) => found !== kept).reverse();
  return [...update, ...others.map((other) => remove(withItsWrapping(other)))];
}

/** The text with exactly one of the guard's hooks for each event. */
export function withHook(path: string, text: string | undefined, hook: JsonObject, host: HostName): string {
  const events = Object.keys(HOSTS[host].events);
  if (text === undefined || text.trim() === "") {
    const hooks = Object.fromEntries(events.map((event) => [event, [entryOf(hook, host)]]));
    return `${JSON.stringify({ hooks }, null, 2)}\n`;
  }
  let document = new Document(path, text, "json");
  const root = rootOf(document);
  if (root.has("hooks") && !root.get("hooks").object)
    throw new Error(`${path} has something other than an object at /hooks`);
  // Each event is edited twice. The first edit adds a hook for all tools, and the second removes one that a matcher
  // limits.
  for (const event of [...events, ...events])
    document = edited(document, placing(hook, rootOf(document).get("hooks").get(event), host));
  return document.source;
}

export function withoutHooks(path: string, text: string, host: HostName): string {
  let document = new Document(path, text, "json");
  for (let hook = hooksIn(document, host).at(-1); hook; hook = hooksIn(document, host).at(-1))
    document = edited(document, [remove(withItsWrapping(hook))]);
  return document.source;
}

export const isEmptyObject = (text: string): boolean => /^\s*(?:\{\s*\}\s*)?$/.test(text);
