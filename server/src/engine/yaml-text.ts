import { stringify } from "yaml";
import type { Json } from "./json";

/** Data as a person would write it: no anchors, and no line folded. */
export function asYaml(value: Json | undefined): string {
  return stringify(value, { aliasDuplicateObjects: false, lineWidth: 0 });
}
