import { toPointer } from "../../base/json";
import { kindsOf } from "../../monitor/arguments";
import { pointerOf } from "../../monitor/items/pointer";
import { placeholderPath } from "../../monitor/template";
import type { Node } from "../../syntax/document/document";
import type { Schema } from "../../syntax/validation/schema";
import { nestedArgumentsOf, schemaOfArgument } from "../places/argument-paths";
import { hostToolsMatching } from "../places/host-tools";
import { argumentNames, type Name, pointers, type Source, valuesAllowedBy } from "../places/name-source";
import type { Surroundings } from "../places/surroundings";

/** The arguments that a policy's entry can name. */

const readsItems = (node: Node, around: Surroundings): boolean =>
  around.policyAt(node)?.rules.dialect.readsItems ?? false;

/**
 * The names of a tool's arguments. policy/v2 takes a pointer wherever it takes a name, so nested arguments are offered
 * there too.
 */
export const namesAndPointers: Source = (slot, around) => {
  const nested = readsItems(slot.node, around) ? around.definitionsAt(slot.node).flatMap(nestedArgumentsOf) : [];
  const deep = nested
    .filter(({ schema }) => !schema.has("properties"))
    .map(({ path, schema }): Name => ({ value: toPointer(path), about: schema.get("description").string }));
  return [...argumentNames(slot, around), ...deep];
};

export const recipients: Source = (slot, around) =>
  (readsItems(slot.node, around) ? namesAndPointers : pointers)(slot, around);

/**
 * The arguments as keys of a policy's table. Their schemas are dropped, because the value there is the policy's own,
 * such as a kind.
 */
export const argumentKeys: Source = (slot, around) =>
  namesAndPointers(slot, around).map(({ value, about }) => ({ value, about }));

export const voucherKeys: Source = (slot, around) =>
  argumentKeys(slot, around).map((name) => ({
    ...name,
    schema: commandVoucherAt(slot.node.sibling(name.value as string), around),
  }));

/** The values of the argument that the nearest key names, or the key above a `known`. */
export const argumentValues: Source = ({ node }, around) => {
  const keys = node.path.filter((key) => typeof key === "string");
  const name = (keys.at(-3) === "unless_vouched" ? keys.at(-2) : keys.at(-1)) ?? "";
  return around.definitionsAt(node).flatMap((tool) => valuesAllowedBy(schemaOfArgument(tool, placeholderPath(name))));
};

const COMMAND_VOUCHER: Schema = {
  type: "object",
  properties: { known: { type: "array", description: "Globs over the commands that need no approval." } },
  defaultSnippets: [{ label: "known commands", body: { known: ['^"${1:git status}"'] } }],
};

/**
 * The schema of a voucher for a command argument. It lacks `by`, because no prompt or result can vouch for a command.
 */
export function commandVoucherAt(node: Node, around: Surroundings): Schema | undefined {
  if (node.parent?.name !== "unless_vouched") return undefined;
  const policy = around.policyAt(node);
  const entry = around.entryAt(node);
  if (!policy || !entry) return undefined;
  const globs = entry.match.map(({ value }) => value);
  const refs = [...globs, ...[...policy.targetsOf(entry), ...hostToolsMatching(globs, policy)].map(({ ref }) => ref)];
  const isCommand = refs.some((ref) => kindsOf(ref, policy.entriesFor(ref)).get(pointerOf(node.name)) === "command");
  return isCommand ? COMMAND_VOUCHER : undefined;
}
