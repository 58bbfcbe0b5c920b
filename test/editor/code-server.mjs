import { execFileSync, spawn } from "node:child_process";
import { cpSync, existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";
import { ROOT, writeFiles } from "../support/project.mjs";

/** A conda prefix that holds code-server; .ci/run makes one here. */
const PREFIX = process.env.CODE_SERVER_PREFIX ?? join(ROOT, ".cache/editors");
export const hasCodeServer = existsSync(join(PREFIX, "share/code-server"));

const SETTINGS = {
  "workbench.startupEditor": "none",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.colorTheme": "Default Dark Modern",
  // A panel that is still opening takes the focus when it is ready, which must not close the palette.
  "workbench.quickOpen.closeOnFocusLost": false,
  "chat.disableAIFeatures": true,
  "json.schemaDownload.enable": false,
  "remote.autoForwardPorts": false,
  "files.autoSave": "off",
  "editor.minimap.enabled": false,
  "git.enabled": false,
};

export function launchBrowser() {
  const folders = process.env.PATH.split(delimiter);
  const executablePath = ["chromium", "chromium-browser", "google-chrome"]
    .flatMap((name) => folders.map((folder) => join(folder, name)))
    .find(existsSync);
  if (!executablePath) throw new Error("The editor tests need Chromium on the PATH.");
  const offline = [
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
  ];
  // Chromium's sandbox cannot start as root, which is how CI containers run.
  return chromium.launch({
    executablePath,
    chromiumSandbox: process.getuid?.() !== 0,
    args: ["--disable-gpu", "--no-first-run", ...offline],
  });
}

/** A scratch folder whose `workspace` is a copy of the GitHub example. */
export function scratch() {
  const home = realpathSync(mkdtempSync(join(tmpdir(), "labelwright-editor-")));
  const workspace = join(home, "github");
  cpSync(join(ROOT, "examples/github"), workspace, { recursive: true });
  return { home, workspace, remove: () => rmSync(home, { recursive: true, force: true, maxRetries: 5 }) };
}

/** Starts code-server on loopback, and a browser page for it. */
export async function startEditor({ vsix, settings, restricted = false } = {}) {
  if (!hasCodeServer) throw new Error(`code-server is not in ${PREFIX}. Run .ci/run, or set CODE_SERVER_PREFIX.`);
  const { home, workspace, remove } = scratch();
  writeFiles(home, { "user/User/settings.json": { ...SETTINGS, ...settings } });

  // Not the bin/code-server wrapper, which takes whatever Node is on the PATH.
  const node = join(PREFIX, "bin/node");
  const args = [
    join(PREFIX, "share/code-server/out/node/entry.js"),
    "--user-data-dir",
    join(home, "user"),
    "--extensions-dir",
    join(home, "extensions"),
    "--disable-telemetry",
    "--disable-update-check",
  ];
  const env = {
    ...process.env,
    EXTENSIONS_GALLERY: "{}",
    XDG_CONFIG_HOME: join(home, "xdg"),
    XDG_DATA_HOME: join(home, "xdg"),
  };
  if (vsix) execFileSync(node, [...args, "--install-extension", vsix], { env });
  const flags = [
    "--bind-addr",
    "127.0.0.1:0",
    "--auth",
    "none",
    "--disable-proxy",
    "--disable-getting-started-override",
    ...(restricted ? [] : ["--disable-workspace-trust"]),
  ];
  const server = spawn(node, [...args, ...flags], { env, detached: true });
  const host = await new Promise((resolve, reject) => {
    server.stdout.on(
      "data",
      (chunk) =>
        /listening on http:\/\/([\d.:]+)/.test(chunk) && resolve(/listening on http:\/\/([\d.:]+)/.exec(chunk)[1]),
    );
    server.on("exit", (code) => reject(new Error(`code-server exited with ${code}`)));
  });

  const browser = await launchBrowser();
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  const remote = (path) => `vscode-remote://${host}${path}`;
  return {
    page,
    workspace,
    remote,
    visit: (payload) =>
      page.goto(`http://${host}/?${new URLSearchParams({ folder: workspace, payload: JSON.stringify(payload) })}`),
    async screenshot(name) {
      mkdirSync(join(ROOT, ".cache/screenshots"), { recursive: true });
      await page.screenshot({ path: join(ROOT, `.cache/screenshots/${name}.png`) });
    },
    async stop() {
      await browser.close();
      process.kill(-server.pid, "SIGKILL");
      remove();
    },
  };
}
