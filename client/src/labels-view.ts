import { isDeepStrictEqual } from "node:util";
import {
  commands,
  Disposable,
  EventEmitter,
  ThemeColor,
  ThemeIcon,
  type TreeDataProvider,
  TreeItem,
  TreeItemCollapsibleState,
  type TreeView,
  Uri,
  window,
  workspace,
} from "vscode";
import { type LanguageClient, State } from "vscode-languageclient/node";
import { count, messageOf } from "../../server/src/engine/base/wording";
import {
  type LabelRow,
  LABELS_REQUEST,
  type ServerLabels,
  type Standing,
  type ToolLabels,
  TOOLS_CHANGED,
} from "../../server/src/lsp/labels-protocol";
import { rangeOf } from "./links";

const VIEW = "labelwright.labels";
const REFRESH_DELAY_MS = 250;

/** Each standing has a shape of its own, so that none is told by colour alone. */
const MARKS: Record<Standing, { icon: ThemeIcon; spoken?: string }> = {
  stated: { icon: new ThemeIcon("tag") },
  unstated: { icon: new ThemeIcon("dash", new ThemeColor("disabledForeground")) },
  gap: { icon: new ThemeIcon("circle-large-outline", new ThemeColor("problemsInfoIcon.foreground")), spoken: "gap" },
  warning: { icon: new ThemeIcon("warning", new ThemeColor("problemsWarningIcon.foreground")), spoken: "warning" },
  error: { icon: new ThemeIcon("error", new ThemeColor("problemsErrorIcon.foreground")), spoken: "error" },
};

type Element =
  | { kind: "server"; id: string; server: ServerLabels }
  | { kind: "tool"; id: string; tool: ToolLabels }
  | { kind: "row"; id: string; row: LabelRow };

function hasGap({ standing }: ToolLabels): boolean {
  return standing !== "stated" && standing !== "unstated";
}

async function setContext(
  values: Partial<Record<"showsLabels" | "showsOnlyGaps" | "hasNoTools", boolean>>,
): Promise<void> {
  for (const [key, value] of Object.entries(values))
    await commands.executeCommand("setContext", `labelwright.${key}`, value);
}

/** Plain text, because tools' metadata is other people's text and must not become Markdown. */
function tooltipOf(rows: readonly LabelRow[]): string {
  return rows.map(({ heading, text }) => `${heading}: ${text}`).join("\n");
}

function leadingToCode(
  label: string,
  description: string,
  { standing, location }: LabelRow | ToolLabels,
  state: TreeItemCollapsibleState,
): TreeItem {
  const { icon, spoken } = MARKS[standing];
  const selection = rangeOf(location.range);
  return Object.assign(new TreeItem(label, state), {
    description,
    iconPath: icon,
    accessibilityInformation: { label: [label, spoken, description].filter(Boolean).join(", ") },
    command: { title: "Go to the Code", command: "vscode.open", arguments: [Uri.parse(location.uri), { selection }] },
  });
}

/** Lists each server's tools with their labels. The language server words them, and says which are gaps. */
export class LabelsView implements TreeDataProvider<Element>, Disposable {
  private readonly changes = new EventEmitter<undefined>();
  readonly onDidChangeTreeData = this.changes.event;
  private readonly view: TreeView<Element>;
  private readonly subscriptions: Disposable;
  private listed?: ServerLabels[];
  private isOffered = false;
  private showsOnlyGaps = false;
  private timer?: NodeJS.Timeout;

  constructor(private readonly client: LanguageClient) {
    this.view = window.createTreeView(VIEW, { treeDataProvider: this, showCollapseAll: true });
    this.subscriptions = Disposable.from(
      this.view,
      this.changes,
      client.onNotification(TOOLS_CHANGED, () => {
        void this.offer();
        this.refreshSoon();
      }),
      client.onDidChangeState(() => this.refreshSoon()),
      commands.registerCommand("labelwright.showLabels", async () => {
        await this.offer();
        await commands.executeCommand(`${VIEW}.focus`);
      }),
      commands.registerCommand("labelwright.showOnlyGaps", () => this.filter({ showsOnlyGaps: true })),
      commands.registerCommand("labelwright.showAllTools", () => this.filter({ showsOnlyGaps: false })),
    );
  }

  async getChildren(parent?: Element): Promise<Element[]> {
    if (!parent) return (await this.servers()).map((server) => ({ kind: "server", id: server.uri, server }));
    if (parent.kind === "row") return [];
    if (parent.kind === "tool")
      return parent.tool.rows.map((row, index) => ({ kind: "row", id: `${parent.id} ${index}`, row }));
    // An id keeps a tool expanded across refreshes, and must be unique even where two tools share a name.
    const seen = new Map<string, number>();
    return parent.server.tools
      .filter((tool) => !this.showsOnlyGaps || hasGap(tool))
      .map((tool) => {
        seen.set(tool.name, (seen.get(tool.name) ?? 0) + 1);
        return { kind: "tool", id: JSON.stringify([parent.id, tool.name, seen.get(tool.name)]), tool };
      });
  }

  getTreeItem(element: Element): TreeItem {
    const { id } = element;
    const { None, Collapsed, Expanded } = TreeItemCollapsibleState;
    switch (element.kind) {
      case "server": {
        const { uri, tools } = element.server;
        const gaps = tools.filter(hasGap).length;
        const place = Uri.parse(uri);
        const folder = workspace.workspaceFolders?.find((root) => root.uri.toString() === place.toString());
        return Object.assign(new TreeItem(folder?.name ?? workspace.asRelativePath(place), Expanded), {
          id,
          description: `${count(tools.length, "tool")}${gaps > 0 ? `, ${gaps} with gaps` : ""}`,
          iconPath: new ThemeIcon("server"),
        });
      }
      case "tool": {
        const { tool } = element;
        const item = leadingToCode(tool.name, tool.summary, tool, Collapsed);
        return { ...item, id, tooltip: tooltipOf(tool.rows), ...(!hasGap(tool) && { iconPath: MARKS.stated.icon }) };
      }
      case "row": {
        const { row } = element;
        return { ...leadingToCode(row.heading, row.text, row, None), id, tooltip: tooltipOf([row]) };
      }
    }
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.subscriptions.dispose();
  }

  /** The view stays out of the activity bar in a workspace that has no tools. */
  private async offer(): Promise<void> {
    if (this.isOffered) return;
    this.isOffered = true;
    await setContext({ showsLabels: true });
  }

  private refreshSoon(): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => void this.refresh(), REFRESH_DELAY_MS);
  }

  /**
   * A redraw closes the hover that the user is reading, so a visible view is redrawn only if its labels differ.
   * A hidden view costs nothing, because VS Code asks for its rows only when it is shown.
   */
  private async refresh(): Promise<void> {
    const now = this.view.visible ? await this.client.sendRequest(LABELS_REQUEST).catch(() => undefined) : undefined;
    if (now === undefined || !isDeepStrictEqual(now, this.listed)) this.changes.fire(undefined);
  }

  private async filter({ showsOnlyGaps }: { showsOnlyGaps: boolean }): Promise<void> {
    this.showsOnlyGaps = showsOnlyGaps;
    this.changes.fire(undefined);
    await setContext({ showsOnlyGaps });
  }

  private async servers(): Promise<ServerLabels[]> {
    try {
      if (this.client.state === State.Stopped) throw new Error("the language server has stopped");
      const all = await this.client.sendRequest<ServerLabels[]>(LABELS_REQUEST);
      this.listed = all;
      const shown = all.filter(({ tools }) => !this.showsOnlyGaps || tools.some(hasGap));
      this.view.message = all.length > 0 && shown.length === 0 ? "No tool has a gap." : undefined;
      await setContext({ hasNoTools: all.length === 0 });
      return shown;
    } catch (error) {
      this.listed = undefined;
      this.view.message = `The labels cannot be listed: ${messageOf(error)}.`;
      return [];
    }
  }
}
