import { memoize } from "./collections";
import type { Document } from "./document/document";
import type { Files } from "./files";
import { validate } from "./shape/validate";
import { BUILT_IN_KINDS, type RestrictedKind } from "./shortcut/kinds";

/** What the configuration file says about one document. */
export interface Settings {
  /** Equal for settings under which a tool has the same findings. */
  key: string;
  restrictedKinds: readonly RestrictedKind[];
}

const DEFAULTS: Settings = { key: "", restrictedKinds: BUILT_IN_KINDS };

const readConfig = memoize((config: Document): Settings => {
  const [root] = config.roots;
  // A broken configuration is reported where it is. Until it is mended, nothing in it counts.
  if (!root?.object || config.problems.length > 0 || validate(root, "config").length > 0) return DEFAULTS;
  const kinds = (root.get("restricted_kinds").value ?? []) as unknown as RestrictedKind[];
  return { key: "", restrictedKinds: [...kinds, ...BUILT_IN_KINDS] };
});

export function settingsFor(document: Document, files: Files): Settings {
  const config = files.configFor(document);
  return config ? readConfig(config) : DEFAULTS;
}
