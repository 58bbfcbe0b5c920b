import { type Uri, ViewColumn, type WebviewPanel, type WebviewPanelSerializer, window } from "vscode";
import type { SessionId } from "../../server/src/lsp/protocol";
import type { SavedState } from "../webview/messages";
import { PreviewPanel } from "./preview-panel";
import type { Sessions } from "./sessions";

export const VIEW_TYPE = "labelwright.preview";

/** One panel for each session that is being previewed. */
export class PreviewPanels implements WebviewPanelSerializer<SavedState | undefined> {
  private readonly panels = new Map<string, WebviewPanel>();

  constructor(
    private readonly extensionUri: Uri,
    private readonly sessions: Sessions,
  ) {}

  show(session: SessionId): void {
    const open = this.panels.get(`${session.index} ${session.uri}`);
    if (open) return open.reveal();
    const viewColumn = [...this.panels.values()][0]?.viewColumn ?? ViewColumn.Beside;
    this.adopt(window.createWebviewPanel(VIEW_TYPE, "Flow", { viewColumn, preserveFocus: true }), session);
  }

  deserializeWebviewPanel(panel: WebviewPanel, state: SavedState | undefined): Promise<void> {
    if (state?.session) this.adopt(panel, state.session);
    else panel.dispose();
    return Promise.resolve();
  }

  private adopt(panel: WebviewPanel, session: SessionId): void {
    const key = `${session.index} ${session.uri}`;
    this.panels.set(key, panel);
    const preview = new PreviewPanel(panel, session, this.extensionUri, this.sessions);
    panel.onDidDispose(() => {
      this.panels.delete(key);
      preview.dispose();
    });
  }
}
