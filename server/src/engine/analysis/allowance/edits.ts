import isEqual from "fast-deep-equal";
import { memoize, unique } from "../../base/collections";
import { asList, type JsonObject } from "../../base/json";
import type { Files } from "../../formats/files/files";
import { FlowPolicy } from "../../formats/flow/policy";
import { lowerCase } from "../../monitor/items/lower-case";
import { listedReaders, Readers } from "../../monitor/readers";
import type { Node } from "../../syntax/document/document";
import { applyChanges } from "../../syntax/edit/apply";
import { append, insertBefore, type Operation, set } from "../../syntax/edit/operations";

/**
 * An edit says only what it adds, and names no place in a file. So the same edit can be made to the copy of the policy
 * that a conversation keeps, without bringing along whatever else has changed in the file.
 */
export type PolicyEdit = { title: string } & (
  | { adds: "entry"; entry: JsonObject }
  | { adds: "readers"; resource: string; readers: string[] }
  | { adds: "alias"; server: string; alias: string }
);

/** The `reason` of each entry that is added, by which later ones find it. */
export const ALLOWED_BY_USER = "The user has allowed this.";

/** The edit as a piece of a policy. */
export function additionOf(edit: PolicyEdit): JsonObject {
  if (edit.adds === "entry") return { tools: [edit.entry] };
  if (edit.adds === "readers") return { readers: { [edit.resource]: edit.readers } };
  return { servers: { [edit.server]: { aliases: [edit.alias] } } };
}

/**
 * Adds an entry. If an earlier allowance differs only in the values of its one condition, the values join that one
 * instead.
 */
function entryOperations(entry: JsonObject, tools: Node): Operation[] {
  const entries = tools.items();
  const firstOther = entries.findIndex((each) => each.get("reason").string !== ALLOWED_BY_USER);
  const [[argument = "", values] = [], second] = Object.entries((entry.when ?? {}) as JsonObject);
  const alike = entries
    .slice(0, firstOther < 0 ? undefined : firstOther)
    .find(
      (each) =>
        !second &&
        isEqual(each.get("when").keys, [argument]) &&
        isEqual({ ...each.object, when: null }, { ...entry, when: null }),
    );
  const list = alike?.at(["when", argument]);
  if (list?.isList) return append(list, asList(values));
  if (list) return [set(list, [...asList(list.value), ...asList(values)])];
  return entries[0] ? [insertBefore(entries[0], entry)] : append(tools, [entry]);
}

function operationsOf(edit: PolicyEdit, { node, rules }: FlowPolicy): Operation[] {
  if (edit.adds === "entry") return entryOperations(edit.entry, node.get("tools"));
  if (edit.adds === "alias") return append(node.at(["servers", edit.server, "aliases"]), [edit.alias]);
  const table = node.get("readers");
  const written = table.members().find(({ name }) => lowerCase(name) === lowerCase(edit.resource));
  if (written?.isList) return append(written, edit.readers);
  // A new key for the resource takes precedence over the glob that matched it, so it must repeat that glob's readers.
  const soFar = listedReaders(Readers.of(rules).lookUp(edit.resource)) ?? [];
  return [set(written ?? table.get(edit.resource), unique([...soFar, ...edit.readers]))];
}

/** Hundreds of a log's calls can lead to the same edit, which is then made and compiled once. */
const versionsOf = memoize<FlowPolicy, Map<string, FlowPolicy>>(() => new Map());

function withEdit(policy: FlowPolicy, edit: PolicyEdit, files: Files): FlowPolicy {
  const key = JSON.stringify(additionOf(edit));
  const known = versionsOf(policy).get(key);
  if (known) return known;
  const { document, rootIndex, path } = policy.node;
  const edited = applyChanges(document, [{ rootIndex, operations: operationsOf(edit, policy) }]);
  const node = edited?.roots[rootIndex]?.at(path);
  if (!node) throw new Error(`${document.name} is written in a way that cannot be edited safely`);
  const version = new FlowPolicy(node, files);
  versionsOf(policy).set(key, version);
  return version;
}

/** The policy in a new version of its document. Throws if the text cannot take an edit. */
export function withEdits(policy: FlowPolicy, edits: readonly PolicyEdit[], files: Files): FlowPolicy {
  return edits.reduce((current, edit) => withEdit(current, edit, files), policy);
}
