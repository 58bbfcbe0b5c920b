import { commands, type QuickPickItem, Range, Uri, window, workspace } from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import { messageOf, series } from "../../server/src/engine/base/wording";
import {
  DEFAULT_POLICY,
  GUARD_APPLY_REQUEST,
  GUARD_HOSTS_REQUEST,
  GUARD_PLAN_REQUEST,
  GUARD_POLICIES_REQUEST,
  type HostEntry,
  type HostStatus,
  type Plan,
  type PlannedFile,
  type PlanParams,
  type PolicyEntry,
} from "../../server/src/lsp/installation-protocol";
import { FILES_REQUEST, type FileEntry } from "../../server/src/lsp/review-protocol";
import { asNode, findNode, OLDEST_NODE } from "./find-node";
import { inert } from "./inert";
import { itemsOf } from "./pick-files";
import { confirmChange } from "./settings-diff";

function pathInFolder(uri: string): string {
  const includeWorkspaceFolder = false;
  return workspace.asRelativePath(Uri.parse(uri), includeWorkspaceFolder);
}

const OBSERVE = { label: "Observe first", detail: "Decides and logs every call, but stops nothing.", observe: true };
const ENFORCE = { label: "Enforce", detail: "Stops the calls that the policy denies.", observe: false };

const FORGET = {
  label: "Do not record results",
  detail: "Keeps prompts, calls and decisions, and the results from before any untrusted text.",
  record: false,
};
const RECORD = {
  label: "Record results",
  detail: "Also keeps all that tools return, outside the project, so that a saved session is complete.",
  record: true,
};

const HOW_TO_UPGRADE =
  "This is a policy/v1, and the guard enforces a policy/v2. To upgrade it, choose “Upgrade to policy/v2” from the light bulb on " +
  "the line with its marker. Then add entries for the host's own tools, such as host://read, and guard the workspace again.";

const PRESET = {
  label: "Start from the preset for coding agents",
  description: `writes ${DEFAULT_POLICY}`,
  detail: "Ordinary work runs unasked. Secrets are denied, and uploads and MCP tools ask.",
};
const DRAFT = { label: "Draft a policy for this workspace's MCP servers first" };

function describeHost({ title, settingsFile, status }: HostEntry): QuickPickItem {
  return {
    label: title,
    description: settingsFile + (status.state === "not installed" ? "" : ` · ${status.state} now`),
  };
}

/** A folder, and the policy to guard it with. If there is no policy, a short one that extends the preset is written. */
interface Subject {
  folder: Uri;
  policy?: Uri;
}

async function withPreset(): Promise<Subject | undefined> {
  const folders = workspace.workspaceFolders ?? [];
  const folder = folders.length === 1 ? folders[0] : await window.showWorkspaceFolderPick();
  return folder && { folder: folder.uri };
}

async function offerUpgrade(policy: Uri, { line }: PolicyEntry): Promise<void> {
  if (!(await window.showWarningMessage(HOW_TO_UPGRADE, "Show Me"))) return;
  const selection = new Range(line, 0, line, 0);
  await window.showTextDocument(policy, { selection });
  // VS Code opens no menu if findings arrive while it waits for the actions, so let the file's first check finish.
  await commands.executeCommand("vscode.executeCodeActionProvider", policy, selection);
  await commands.executeCommand("editor.action.quickFix");
}

async function chooseSubject(client: LanguageClient): Promise<Subject | undefined> {
  const policies = (await client.sendRequest<PolicyEntry[]>(GUARD_POLICIES_REQUEST)).filter(({ uri }) =>
    workspace.getWorkspaceFolder(Uri.parse(uri)),
  );
  const mayDraft =
    policies.length === 0 &&
    (await client.sendRequest<FileEntry[]>(FILES_REQUEST)).some(({ kind }) => kind === "tools");
  if (policies.length === 0 && !mayDraft) return withPreset();

  const entryOf = (file: Uri): PolicyEntry | undefined =>
    policies.find(({ uri }) => Uri.parse(uri).toString() === file.toString());
  const files = itemsOf(policies.map(({ uri }) => ({ uri, kind: "policy" })))
    .map((item) => ({
      ...item,
      description: entryOf(item.uri)?.version === 1 ? "policy/v1, which needs upgrading first" : "",
    }))
    .sort((a, b) => a.description.length - b.description.length);
  const hasDefault = files.some(({ label }) => label === DEFAULT_POLICY);
  const items = [...files, ...(hasDefault ? [] : [PRESET]), ...(mayDraft ? [DRAFT] : [])];
  const picked = await window.showQuickPick(items, { placeHolder: "Choose the policy to guard this workspace with" });
  if (picked === PRESET) return withPreset();
  if (picked === DRAFT) await commands.executeCommand("labelwright.init");

  const policy = files.find((file) => file === picked)?.uri;
  const entry = policy && entryOf(policy);
  const folder = policy && workspace.getWorkspaceFolder(policy)?.uri;
  if (!policy || !entry || !folder) return undefined;
  if (entry.version !== 1) return { folder, policy };
  await offerUpgrade(policy, entry);
  return undefined;
}

/** The guard reads the policy from the disk, so unsaved edits would be on screen but not enforced. */
async function isSaved(policy: Uri): Promise<boolean> {
  const document = workspace.textDocuments.find(({ uri }) => uri.toString() === policy.toString());
  if (!document?.isDirty) return true;
  const detail = "The guard enforces the policy as it is saved.";
  return (
    (await window.showWarningMessage("Save the policy first?", { modal: true, detail }, "Save")) !== undefined &&
    document.save()
  );
}

async function chooseHost(client: LanguageClient, { folder, policy }: Subject): Promise<HostEntry | undefined> {
  try {
    const params = { folder: folder.toString(), policy: policy?.toString() };
    const hosts = await client.sendRequest<HostEntry[]>(GUARD_HOSTS_REQUEST, params);
    const items = hosts.map((host) => ({ ...describeHost(host), host }));
    return (await window.showQuickPick(items, { placeHolder: "Choose the host that runs the agent" }))?.host;
  } catch (error) {
    if (!policy) throw error;
    if (await window.showErrorMessage(inert(messageOf(error)), "Open the Policy"))
      await window.showTextDocument(policy);
    return undefined;
  }
}

async function chooseNode(): Promise<string | undefined> {
  const found = await findNode();
  if (found) return found;
  const message = `The guard runs on Node.js ${OLDEST_NODE} or later, and there is none on VS Code's PATH. Install it and restart VS Code, or say where it is.`;
  if (!(await window.showErrorMessage(message, "Locate Node…"))) return undefined;
  const [program] = (await window.showOpenDialog({ title: "Choose the node executable" })) ?? [];
  const node = program && (await asNode(program.fsPath));
  if (program && !node) throw new Error(`${program.fsPath} is not Node.js ${OLDEST_NODE} or later.`);
  return node;
}

function otherChangesIn({ others }: Plan): string | undefined {
  const namesOf = (files: PlannedFile[]): string => series(files.map(({ uri }) => pathInFolder(uri)));
  const written = others.filter(({ after }) => after !== undefined);
  const removed = others.filter(({ after }) => after === undefined);
  const parts = [
    ...(written.length > 0 ? [`writes ${namesOf(written)}`] : []),
    ...(removed.length > 0 ? [`removes ${namesOf(removed)}`] : []),
  ];
  return parts.length === 0 ? undefined : `Also ${parts.join(", and ")}.`;
}

/** Returns the host's status if the settings are now as planned. `yes` is given the name of the file that is shown. */
async function changeSettings(
  client: LanguageClient,
  params: PlanParams,
  yes: (file: string) => QuickPickItem,
): Promise<HostStatus | undefined> {
  const shown = await client.sendRequest<Plan>(GUARD_PLAN_REQUEST, params);
  const item = { ...yes(pathInFolder(shown.uri)), detail: otherChangesIn(shown) };
  if (shown.after !== shown.before && !(await confirmChange(shown, item))) return undefined;
  // Even where the settings stay as they are, this mends the copy of Labelwright that the hook runs.
  return client.sendRequest<HostStatus>(GUARD_APPLY_REQUEST, { ...params, shown });
}

/** Says what `guard status` would, so that a hook which the host will ignore is never announced as a guard. */
async function announce({ title, summary, state, obstacles, caveats }: HostStatus, activation: string): Promise<void> {
  const say = (...more: string[]): string => inert([`${title}: ${summary}.`, ...more].join(" "));
  if (obstacles.length > 0) {
    const path = obstacles.find((obstacle) => obstacle.path)?.path;
    const buttons = path ? ["Open the File"] : [];
    const chosen = await window.showWarningMessage(say(...obstacles.map(({ text }) => text)), ...buttons);
    if (chosen && path) await window.showTextDocument(Uri.file(path));
    return;
  }
  const later = state === "observing" ? ["To enforce, run Guard This Workspace again."] : [];
  if (await window.showInformationMessage(say(activation, ...caveats, ...later), "Watch Agent"))
    await commands.executeCommand("labelwright.watch");
}

export async function installGuard(client: LanguageClient, onChange: () => void): Promise<void> {
  const subject = await chooseSubject(client);
  if (!subject || (subject.policy && !(await isSaved(subject.policy)))) return;
  const host = await chooseHost(client, subject);
  if (!host) return;
  // Enforce comes first for the preset, which needs no trial, and for a guard that is installed, whose user has most
  // likely finished observing.
  const modes = host.installed || !subject.policy ? [ENFORCE, { ...OBSERVE, label: "Observe" }] : [OBSERVE, ENFORCE];
  const mode = await window.showQuickPick(modes, { placeHolder: "Should the guard stop calls yet?" });
  if (!mode) return;
  const keeping = await window.showQuickPick(host.installed?.record ? [RECORD, FORGET] : [FORGET, RECORD], {
    placeHolder: "Should it record what tools return?",
  });
  const node = keeping && (await chooseNode());
  if (!keeping || !node) return;

  const install = { policy: subject.policy?.toString(), node, observe: mode.observe, record: keeping.record };
  const params = { folder: subject.folder.toString(), host: host.name, install };
  const description = mode.observe ? "to observe, and stop nothing" : "to enforce the policy";
  const status = await changeSettings(client, params, (file) => ({ label: `Write ${file}`, description }));
  if (!status) return;
  onChange();
  await announce(status, host.activation);
}

export async function removeGuard(client: LanguageClient, onChange: () => void): Promise<void> {
  const folders = workspace.workspaceFolders ?? [];
  const found = await Promise.all(
    folders.map(async ({ uri, name }) => {
      const folder = uri.toString();
      const hosts = await client.sendRequest<HostEntry[]>(GUARD_HOSTS_REQUEST, { folder });
      const detail = folders.length > 1 ? name : undefined;
      return hosts
        .filter(({ installed, problem }) => installed ?? problem)
        .map((host) => ({ ...describeHost(host), detail, host, folder }));
    }),
  );
  const items = found.flat();
  if (items.length === 0) return void window.showInformationMessage("The guard is not installed in this workspace.");
  const picked =
    items.length === 1
      ? items[0]
      : await window.showQuickPick(items, { placeHolder: "Choose the host to stop guarding" });
  if (!picked) return;
  const { folder, host } = picked;
  const yes = (file: string): QuickPickItem => ({ label: `Take the guard out of ${file}` });
  if (!(await changeSettings(client, { folder, host: host.name }, yes))) return;
  onChange();
  void window.showInformationMessage(
    `${host.title}: no longer guarded. A conversation that is under way may keep the guard until it ends.`,
  );
}
