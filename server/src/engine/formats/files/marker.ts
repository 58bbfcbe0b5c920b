import { suggestionFor } from "../../base/spelling";
import { isOverTools } from "../../monitor/tool-ref";
import type { Node } from "../../syntax/document/document";
import { kindByName } from "./file-name";

export type OwnFormat = "policy" | "session" | "config";

export const CONFIG_NAMES = [".labelwright.yaml", ".labelwright.yml", ".labelwright.json"];
const FORMATS = ["policy", "session", "config"] as const;

function hasAny(node: Node, ...keys: string[]): boolean {
  return keys.some((key) => node.has(key));
}

/**
 * Whether a node looks like an entry of a flow policy. Other programs' rules have `match`, `arguments` and `forbidden` too,
 * so the last two count only if `match` names a tool.
 */
function isEntry(entry: Node): boolean {
  const namesTool = entry
    .get("match")
    .strings()
    .some(({ text }) => isOverTools(text));
  return (
    (entry.has("match") &&
      hasAny(entry, "returns", "sends", "privileged", "binding_params", "carries", "unless_vouched")) ||
    (namesTool && hasAny(entry, "arguments", "forbidden"))
  );
}

function hasReaders(root: Node): boolean {
  return (
    !root.has("steps") &&
    root
      .get("readers")
      .members()
      .some(({ name, value }) => name.includes(":") && (value === "public" || Array.isArray(value)))
  );
}

/** Whether a root without a marker has members that other programs' files of that name would not have. */
const HAS_OWN_MEMBERS: Record<OwnFormat, (root: Node) => boolean> = {
  policy: (root) =>
    root.has("taint_policy") ||
    hasReaders(root) ||
    hasAny(root.get("flow"), "on_leak", "on_unresolved", "declassify") ||
    root
      .get("servers")
      .members()
      .some((server) => server.has("trust_labels") || (server.keys.length === 1 && server.get("tools").string)) ||
    root.get("tools").items().some(isEntry),
  session: (root) =>
    root.get("steps").isList &&
    (root.has("policy") ||
      root
        .get("steps")
        .items()
        .some((step) => /^(mcp|host):\/\//.test(step.get("call").string ?? ""))),
  config: (root) => hasAny(root, "clients", "rules", "ignore", "suppress", "kinds", "protocol", "restricted_kinds"),
};

function isMarker({ name, object }: Node): boolean {
  return !object && (/^label.?wri/i.test(name) || suggestionFor(name, ["labelwright"]) !== undefined);
}

function formatMarked(root: Node, marker: Node): OwnFormat | undefined {
  const [word = "", version] = (marker.string ?? "").toLowerCase().split("/");
  const named = FORMATS.find((format) => format === word) ?? (suggestionFor(word, FORMATS) as OwnFormat | undefined);
  if (named && (version !== undefined || marker.name === "labelwright")) return named;
  if (root.get("steps").isList && root.has("policy")) return "session";
  return ["servers", "taint_policy", "flow", "readers"].some((key) => root.get(key).object) ||
    root.get("tools").get(0).has("match")
    ? "policy"
    : undefined;
}

/**
 * The format of a YAML document that a stray `---` cut off from a policy or a session. It has no marker of its own, and
 * would otherwise go unread.
 */
function formatContinued(root: Node): OwnFormat | undefined {
  const [first] = root.document.roots;
  const format = first && root.rootIndex > 0 ? ownFormatOf(first) : undefined;
  if (!format) return undefined;
  const hasEntries = root.items().some((item) => hasAny(item, "match", "call"));
  const hasSection = format === "session" && hasAny(root, "steps", "readers", "records");
  return hasEntries || hasSection || HAS_OWN_MEMBERS[format](root) ? format : undefined;
}

/** Which of our own formats a root claims to be in. A slip in the marker, or its absence, must not silence the whole file. */
export function ownFormatOf(root: Node): OwnFormat | undefined {
  if (CONFIG_NAMES.includes(root.document.name)) return "config";
  const marker = root.members().find(isMarker);
  const marked = marker && formatMarked(root, marker);
  const named = kindByName(root.document.path);
  if (marked) return marked;
  if (named && named !== "tools" && (marker || HAS_OWN_MEMBERS[named](root))) return named;
  return formatContinued(root);
}
