import { parsePointer } from "../../base/json";
import knowledge from "../../knowledge/assay.json";
import type { Node } from "../../syntax/document/document";
import { intendedKey } from "../../syntax/validation/intent";
import { schemaNamed } from "../../syntax/validation/validate";

/**
 * Recognises an Assay policy by its members. It has no marker, and Assay's other YAML files would load as a policy that
 * allows everything.
 */

const hasAny = (root: Node, places: string[]): boolean =>
  places.some((place) => (place.startsWith("/") ? root.at(parsePointer(place)).exists : root.has(place)));

/** Blocklists and sequence policies are formats of their own, but their keys may also share the proxy's file. */
function isOtherFormat(root: Node): boolean {
  const isCurrent = root.get("version").value === "2.0";
  const hasTelltale = hasAny(root, knowledge.telltales);
  if (hasAny(root, knowledge.otherFormats)) return !(isCurrent && hasTelltale);
  const shared = knowledge.sharedKeys.filter((key) => hasAny(root, [key]));
  if (shared.length === 0 || hasTelltale || hasAny(root, ["schemas", "constraints"])) return false;
  // A sequence policy has lists of tools too, so a file counts as the proxy's only with a blocklist or the proxy's current
  // version.
  return !(hasAny(root, ["tools", "allow", "deny"]) && (isCurrent || root.has("blocklist")));
}

/** For a file that is known to be some policy: whether it could be Assay's. */
export function mayBeAssayPolicy(root: Node): boolean {
  const known = Object.keys(schemaNamed("assayPolicy").properties ?? {});
  return hasAny(root, known) && !root.get("tools").isList && !isOtherFormat(root);
}

function holdsToolSchemas(schemas: Node): boolean {
  // An OpenAPI document has `schemas` too, but its keys are capitalised type names and not tool names.
  const tools = schemas.members().filter(({ name }) => name !== "$defs");
  return schemas.has("$defs") && tools.length > 0 && tools.every(({ name }) => /^[a-z]/.test(name));
}

export function isAssayPolicy(root: Node): boolean {
  if (!root.object || root.has("jsonrpc") || root.has("specversion") || isOtherFormat(root)) return false;
  if (hasAny(root, knowledge.telltales)) return true;
  if (!mayBeAssayPolicy(root)) return false;

  // The remaining signs are common in other programs' files too, so the whole file has to fit Assay's schema.
  const schema = schemaNamed("assayPolicy");
  const strangers = root.keys.filter(
    (key) => !key.startsWith("x-") && !schema.properties?.[key] && !intendedKey(key, schema),
  );
  const version = root.get("version");
  const versioned = ["1.0", "2.0", 1, 2].some((known) => known === version.value);
  if (strangers.length > (version.value === "2.0" ? 2 : versioned ? 1 : 0)) return false;

  const tools = root.get("tools");
  const lists = ["allow", "deny", "approval_required"];
  const listsTools = tools
    .members()
    .some(({ name }) => lists.includes(intendedKey(name, schema.properties?.tools ?? {}) ?? name));
  const hasSchemas = root
    .get("schemas")
    .members()
    .some((tool) => tool.object && !/^[A-Z]/.test(tool.name));
  const constrains = root
    .get("constraints")
    .members()
    .some((tool) => tool.object);
  // With `version: 1` written as a number, lists of names are also a valid trace policy, which is another of Assay's
  // formats.
  if (listsTools) return typeof version.value !== "number" || version.value === 2 || hasSchemas || constrains;
  const runs = ["kill_switch", "runtime_monitor", "discovery"].some((key) =>
    root.get(key).keys.some((member) => schema.properties?.[key]?.properties?.[member]),
  );
  if (runs && strangers.length === 0 && (versioned || !root.has("discovery"))) return true;
  const oldLists = [root.get("allow"), root.get("deny")].some(
    (list) => list.isList || (list.string !== undefined && version.value === "2.0"),
  );
  if (oldLists && typeof version.value === "number" && strangers.length > 0) return false;
  return (
    (versioned && (oldLists || hasSchemas || constrains)) ||
    (oldLists && constrains) ||
    holdsToolSchemas(root.get("schemas"))
  );
}

export const DECISION_EVENT = "assay.tool.decision";

export function isDecisionEvent(node: Node): boolean {
  return node.object?.type === DECISION_EVENT && (node.has("data") || node.has("specversion"));
}
