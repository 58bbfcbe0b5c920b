import { type DocumentSymbol, type SymbolInformation, SymbolKind } from "vscode-languageserver/node";
import { outline } from "../engine/ide/navigation/outline";
import type { Landmark } from "../engine/ide/places/landmark";
import type { Checked } from "../engine/lint/checking/check";
import { childAt, spanOf } from "../engine/syntax/document/locate";
import { toRange } from "./convert";
import type { Services } from "./services";

const KINDS = {
  group: SymbolKind.Namespace,
  server: SymbolKind.Module,
  tool: SymbolKind.Function,
  entry: SymbolKind.Property,
  step: SymbolKind.Event,
  record: SymbolKind.Object,
  result: SymbolKind.Object,
};

/**
 * For a client that lists no symbol kinds. It knows only those of LSP's first version, which lacks Event and Object.
 */
const FIRST_KINDS = { ...KINDS, step: SymbolKind.Method, record: SymbolKind.Constant, result: SymbolKind.Constant };

function toSymbol(
  { name, detail, kind, node, children }: Landmark,
  kinds: Record<Landmark["kind"], SymbolKind>,
): DocumentSymbol {
  const { keySpan, syntax } = childAt(node);
  const range = toRange(node.document, {
    start: (keySpan ?? syntax).start,
    end: Math.max(syntax.end, keySpan?.end ?? 0),
  });
  return {
    name,
    detail,
    kind: kinds[kind],
    range,
    selectionRange: toRange(node.document, spanOf(node, "key")),
    children: children?.map((child) => toSymbol(child, kinds)),
  };
}

function flatten(tree: DocumentSymbol[], uri: string, containerName?: string): SymbolInformation[] {
  return tree.flatMap(({ name, kind, range, children = [] }) => [
    { name, kind, location: { uri, range }, containerName },
    ...flatten(children, uri, name),
  ]);
}

export function symbols(
  { contents, document }: Checked,
  _: unknown,
  { editor }: Services,
): DocumentSymbol[] | SymbolInformation[] {
  const { symbolKind, hierarchicalDocumentSymbolSupport } = editor.capabilities.textDocument?.documentSymbol ?? {};
  const tree = outline(contents).map((landmark) => toSymbol(landmark, symbolKind?.valueSet ? KINDS : FIRST_KINDS));
  return hierarchicalDocumentSymbolSupport ? tree : flatten(tree, editor.uriOf(document.path));
}
