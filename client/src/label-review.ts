import { type Disposable, type QuickPickItem, window } from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import { CHOOSE_LABELS_REQUEST, type ChooseLabelsParams } from "../../server/src/lsp/action-protocol";
import { withoutIcons } from "./inert";

const TITLE = "Labels to add";
/** About as many characters as a row shows before it is cut off. */
const ROW_WIDTH = 70;

interface Row extends QuickPickItem {
  index: number;
  tool: string;
  evidence: string;
}

function tick(rows: Row[]): Promise<readonly Row[]> {
  const list = window.createQuickPick<Row>();
  list.title = TITLE;
  list.placeholder = "Looser labels make hosts ask less. Tick those that you have checked.";
  list.canSelectMany = true;
  list.ignoreFocusOut = true;
  list.matchOnDescription = true;
  list.matchOnDetail = true;
  list.items = rows;
  list.selectedItems = rows.filter(({ picked }) => picked);
  list.activeItems = rows.slice(0, 1);
  // A row is one line, but the title wraps, so it shows all of the evidence that the current row cuts off.
  const showEvidence = ([row]: readonly Row[]): void => {
    list.title = row && row.evidence.length > ROW_WIDTH ? `${TITLE} · ${row.tool}: ${row.evidence}` : TITLE;
  };
  showEvidence(rows);
  list.onDidChangeActive(showEvidence);
  list.show();
  return new Promise<readonly Row[]>((resolve) => {
    list.onDidAccept(() => resolve(list.selectedItems));
    list.onDidHide(() => resolve([]));
  }).finally(() => list.dispose());
}

/** VS Code's own preview of a refactoring shows only cut-off code. This list has a row for each tool, with its evidence. */
export function reviewLabels(client: LanguageClient): Disposable {
  return client.onRequest(CHOOSE_LABELS_REQUEST, async ({ proposals }: ChooseLabelsParams): Promise<number[]> => {
    const rows = proposals.map(({ tool, place, labels, evidence, isLooser }, index) => ({
      index,
      tool,
      label: withoutIcons(tool),
      description: `${isLooser ? "$(warning) looser · " : ""}${labels} · ${withoutIcons(place)}`,
      evidence,
      detail: withoutIcons(evidence),
      picked: !isLooser,
    }));
    return (await tick(rows)).map(({ index }) => index);
  });
}
