import { unique } from "../../base/collections";
import { quote } from "../../base/wording";
import type { Contents } from "../../formats/files/contents";
import type { Server } from "../../formats/flow/servers";
import { lineOf } from "../../syntax/document/locate";
import { nameOf } from "../places/occurrence";
import type { DeclaredName, Renaming } from "./renaming";

/**
 * Source code is never renamed: a tool's name can be a function's, a shared constant, or a case in a dispatcher. The
 * user renames the tool there, and the rename then brings the other files in line.
 */

export function namesDeclaredIn({ document, toolLists }: Contents): DeclaredName[] {
  return toolLists
    .flatMap(({ tools }) => tools)
    .flatMap((tool) =>
      tool.name === undefined ? [] : { name: tool.name, file: document.name, line: lineOf(nameOf(tool)) },
    );
}

/** The servers of the renamed tool whose `tools` is source code. */
function serversInCode({ start, changed }: Renaming): Server[] {
  const servers = changed.flatMap(({ policy, node }) => policy?.target(node.string ?? "").server ?? []);
  const isCode = ({ tools }: Server): boolean => [...tools.values()].flat().some(({ node }) => node.document.lifted);
  return start.kind === "tool" ? unique(servers).filter(isCode) : [];
}

/** The servers whose code has the new name already, and no longer the old one. */
export function serversRenamedInCode(renaming: Renaming): Server[] {
  return serversInCode(renaming).filter(({ tools }) => tools.has(renaming.newName) && !tools.has(renaming.oldName));
}

/** A manifest does not say what it was made from, so code counts as its source if it declares most of its tools. */
function declarationBehindManifest({ oldName, siblings, scope }: Renaming): DeclaredName | undefined {
  const declared = new Set(scope.declaredInCode.map(({ name }) => name));
  const names = unique([oldName, ...siblings.flatMap(({ name }) => name ?? [])]);
  const isSameServer = names.filter((name) => declared.has(name)).length > names.length / 2;
  return isSameServer ? scope.declaredInCode.find(({ name }) => name === oldName) : undefined;
}

function declarationOf(renaming: Renaming): DeclaredName | undefined {
  const { oldName } = renaming;
  const servers = serversInCode(renaming);
  if (servers.length === 0) return declarationBehindManifest(renaming);
  const [node] = servers.flatMap(({ tools }) => tools.get(oldName) ?? []).map(nameOf);
  return node && { name: oldName, file: node.document.name, line: lineOf(node) };
}

/**
 * Refuses if source code still declares the old name, because the renamed entries would then stop applying to the tool.
 */
export function leftInCode(renaming: Renaming): string | undefined {
  const { start, oldName, newName } = renaming;
  if (start.kind !== "tool") return undefined;
  const declaration = declarationOf(renaming);
  if (declaration)
    return `First rename it on line ${declaration.line} of ${declaration.file}, and then here. Source code is not renamed for you.`;
  const lagging = serversInCode(renaming).find(({ tools }) => !tools.has(newName));
  return (
    lagging &&
    `First rename it in the source code of ${quote(lagging.name)}, which has no readable tool named ${quote(oldName)} or ${quote(newName)}.`
  );
}
