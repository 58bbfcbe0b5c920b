import type { Node } from "../document/node";
import { suggestionFor } from "../spelling";

export type OwnFormat = "policy" | "session" | "config";

export const CONFIG_NAMES = [".labelwright.yaml", ".labelwright.yml", ".labelwright.json"];
const FORMATS = ["policy", "session", "config"] as const;

/** Which of our own formats a root claims to be in. A slip in the marker must not silence the whole file. */
export function ownFormatOf(root: Node): OwnFormat | undefined {
  if (CONFIG_NAMES.includes(root.document.name)) return "config";
  const marker = root.members().find(({ name }) => name === "labelwright" || suggestionFor(name, ["labelwright"]));
  if (!marker || marker.object) return undefined;
  const [word = "", version] = (marker.string ?? "").toLowerCase().split("/");
  const named = FORMATS.find((format) => format === word) ?? (suggestionFor(word, FORMATS) as OwnFormat | undefined);
  if (named && (version !== undefined || marker.name === "labelwright")) return named;
  if (root.get("steps").isList && root.has("policy")) return "session";
  return ["servers", "taint_policy", "flow"].some((key) => root.get(key).object) ||
    root.get("tools").get(0).has("match")
    ? "policy"
    : undefined;
}
