import { basename } from "node:path";
import {
  commands,
  Disposable,
  type QuickPickItem,
  QuickPickItemKind,
  StatusBarAlignment,
  ThemeColor,
  Uri,
  window,
  workspace,
} from "vscode";
import { type LanguageClient, State } from "vscode-languageclient/node";
import { messageOf } from "../../server/src/engine/base/wording";
import {
  GUARD_STATUS_REQUEST,
  type GuardState,
  type HostStatus,
  type WorkspaceStatus,
} from "../../server/src/lsp/installation-protocol";
import { withoutIcons } from "./inert";

const MENU_COMMAND = "labelwright.guardStatus";
/** The status is polled, because it also depends on files outside the workspace, which the editor does not watch. */
const REFRESH_MS = 3000;

/** The item shows the first of these that any host is in, so that a host which works never hides one that does not. */
const LOOKS: { state: GuardState; icon: string; words: string; background?: string }[] = [
  { state: "denying everything", icon: "error", words: "denies all", background: "statusBarItem.errorBackground" },
  { state: "not running", icon: "warning", words: "not running", background: "statusBarItem.warningBackground" },
  { state: "observing", icon: "eye", words: "observing" },
  { state: "enforcing", icon: "shield", words: "enforcing" },
];

interface Choice extends QuickPickItem {
  run?(): unknown;
}

function choiceFor(status: HostStatus): Choice {
  const icon = LOOKS.find(({ state }) => state === status.state)?.icon;
  const path = status.obstacles.length > 0 ? (status.obstacles[0]?.path ?? status.settings) : status.policy;
  const detail = withoutIcons(status.details.join(" "));
  const run = (): unknown => path && window.showTextDocument(Uri.file(path));
  return { label: `$(${icon}) ${withoutIcons(status.title)}`, description: withoutIcons(status.summary), detail, run };
}

/** Shows what `guard status` says, in a workspace where the guard is installed. */
export class GuardStatusBar implements Disposable {
  private readonly item = window.createStatusBarItem("guard", StatusBarAlignment.Left);
  private readonly parts: Disposable;
  private installed: HostStatus[] = [];
  private requests = 0;

  constructor(private readonly client: LanguageClient) {
    this.item.name = "Labelwright Guard";
    this.item.command = MENU_COMMAND;
    const refresh = (): void => void this.refresh();
    const timer = setInterval(() => window.state.focused && refresh(), REFRESH_MS);
    this.parts = Disposable.from(
      this.item,
      new Disposable(() => clearInterval(timer)),
      commands.registerCommand(MENU_COMMAND, () => this.showMenu()),
      client.onDidChangeState(refresh),
      window.onDidChangeWindowState(refresh),
      workspace.onDidSaveTextDocument(refresh),
      workspace.onDidGrantWorkspaceTrust(refresh),
    );
  }

  async refresh(): Promise<void> {
    if (!workspace.isTrusted) return;
    const request = ++this.requests;
    try {
      if (this.client.state !== State.Running) throw new Error("the language server is not running");
      const folders = await this.client.sendRequest<WorkspaceStatus>(GUARD_STATUS_REQUEST);
      if (request === this.requests) this.show(folders);
    } catch (error) {
      // The last status must not stay on show, because it may no longer be true.
      this.item.text = "$(question) Guard: unknown";
      this.item.tooltip = `It cannot be told whether the guard runs: ${messageOf(error)}`;
      this.item.backgroundColor = undefined;
    }
  }

  private show(folders: WorkspaceStatus): void {
    this.installed = folders.flatMap(({ root, hosts }) =>
      hosts
        .filter(({ state }) => state !== "not installed")
        .map((host) => (folders.length > 1 ? { ...host, title: `${host.title} in ${basename(root)}` } : host)),
    );
    const look = LOOKS.find(({ state }) => this.installed.some((host) => host.state === state));
    if (!look) return this.item.hide();
    this.item.text = `$(${look.icon}) Guard: ${look.words}`;
    this.item.backgroundColor = look.background === undefined ? undefined : new ThemeColor(look.background);
    this.item.tooltip = this.installed
      .map((host) => [`${host.title}: ${host.summary}`, ...host.details].join("\n"))
      .join("\n\n");
    this.item.show();
  }

  private async showMenu(): Promise<void> {
    await this.refresh();
    const running = (command: string) => (): unknown => commands.executeCommand(command);
    const choices: Choice[] = [
      ...this.installed.map(choiceFor),
      { label: "", kind: QuickPickItemKind.Separator },
      { label: "Watch Agent", run: running("labelwright.watch") },
      { label: "Guard This Workspace…", run: running("labelwright.guard") },
      { label: "Stop Guarding This Workspace…", run: running("labelwright.unguard") },
    ];
    const placeHolder = "Choose a host to open its policy, or the file that needs mending";
    await (await window.showQuickPick(choices, { placeHolder }))?.run?.();
  }

  dispose(): void {
    this.parts.dispose();
  }
}
