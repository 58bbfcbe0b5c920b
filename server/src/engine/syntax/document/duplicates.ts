import type { Path } from "../../base/json";
import type { Child, Syntax } from "./syntax";

export interface DuplicateKey {
  /** The path of the last member with the key, which is the one whose value counts. */
  path: Path;
  first: Child;
}

function repeatsKey({ children = [], value, merges }: Syntax): boolean {
  if (Array.isArray(value) || children.length <= Object.keys(value ?? {}).length) return false;
  // A member may override one that a merge key brings in.
  const own = merges ? children.filter(({ inherited }) => !inherited) : children;
  return new Set(own.map(({ key }) => key)).size < own.length;
}

export function hasDuplicateKeys(syntax: Syntax): boolean {
  if (!syntax.children) return false;
  return repeatsKey(syntax) || syntax.children.some((child) => !child.inherited && hasDuplicateKeys(child.syntax));
}

export function findDuplicateKeys(root: Syntax): DuplicateKey[] {
  const found: DuplicateKey[] = [];
  const path: Child["key"][] = [];
  const visit = (owner: Syntax): void => {
    let own = (owner.children ?? []).filter(({ inherited }) => !inherited);
    if (repeatsKey(owner)) {
      const last = new Map(own.map((member) => [member.key, member]));
      const first = new Map(own.toReversed().map((member) => [member.key, member]));
      for (const [key, member] of first)
        if (last.get(key) !== member) found.push({ path: [...path, key], first: member });
      own = [...last.values()];
    }
    for (const { key, syntax } of own) {
      if (typeof syntax.value !== "object" || syntax.hasUniqueKeys) continue;
      path.push(key);
      visit(syntax);
      path.pop();
    }
  };
  if (!root.hasUniqueKeys) visit(root);
  return found;
}
