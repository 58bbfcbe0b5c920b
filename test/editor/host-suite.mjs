// Runs inside the extension host, on a copy of the GitHub example.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { commands, extensions, languages, Range, Uri, window, workspace, WorkspaceEdit } from "vscode";

const inWorkspace = (name) => Uri.joinPath(workspace.workspaceFolders[0].uri, name);
const ours = (uri) =>
  languages.getDiagnostics(uri).filter(({ source, severity }) => source === "labelwright" && severity <= 1);
const rulesOf = (uri) => ours(uri).map(({ code }) => code.value);

async function eventually(assertion) {
  for (let attempt = 0; ; attempt++) {
    try {
      return await assertion();
    } catch (error) {
      if (attempt === 150) throw error;
      await sleep(200);
    }
  }
}

async function show(name, text) {
  if (text !== undefined) await workspace.fs.writeFile(inWorkspace(name), Buffer.from(text));
  return (await window.showTextDocument(inWorkspace(name))).document;
}

const TESTS = {
  async "a quick fix mends the visibility shortcut"() {
    const document = await show("github.policy.yaml");
    await eventually(() => assert.deepEqual(rulesOf(document.uri), ["visibility-shortcut"]));
    const [{ range }] = ours(document.uri);
    const [action] = await commands.executeCommand("vscode.executeCodeActionProvider", document.uri, range, "quickfix");
    assert.equal(action?.title, "Add the exception for draft releases");
    await workspace.applyEdit(action.edit);
    assert.match(document.getText(), /private_when:/);
    await eventually(() => assert.deepEqual(rulesOf(document.uri), []));
  },

  async "fix-all applies safe fixes only, to a file with a byte-order mark"() {
    const document = await show(
      "result.json",
      '\uFEFF{"_meta": {"io.modelcontextprotocol/trust-annotations": {"sensitive": "true", "untrusted": "false"}}}',
    );
    await eventually(() =>
      assert.deepEqual(
        ours(document.uri).map(({ range }) => document.getText(range)),
        ['"true"', '"false"'],
      ),
    );
    await commands.executeCommand("editor.action.fixAll");
    await eventually(() => assert.match(document.getText(), /"sensitive": true, "untrusted": "false"/));
  },

  async "an unsaved edit to a manifest re-checks a session that is not open"() {
    const document = await show("github.tools.yaml");
    const start = document.positionAt(document.getText().indexOf("issue_read"));
    const edit = new WorkspaceEdit();
    edit.replace(document.uri, new Range(start, start.translate(0, 5)), "ticket");
    await workspace.applyEdit(edit);
    await eventually(() => assert.ok(rulesOf(inWorkspace("public-issue-leak.session.yaml")).includes("unknown-tool")));
    await commands.executeCommand("workbench.action.files.revert");
    await eventually(() => assert.deepEqual(rulesOf(inWorkspace("public-issue-leak.session.yaml")), []));
  },

  async "a snapshot is checked, and its findings go when it is deleted"() {
    const { uri } = await show("a.snap", '{"name": "a", "description": "No schema."}');
    await eventually(() => assert.deepEqual(rulesOf(uri), ["missing-field"]));
    await commands.executeCommand("workbench.action.closeActiveEditor");
    const edit = new WorkspaceEdit();
    edit.deleteFile(uri);
    await workspace.applyEdit(edit);
    await eventually(() => assert.deepEqual(rulesOf(uri), []));
  },

  async "completion adds to the editor's own suggestions, and doubles none"() {
    // In a plain .json file, only a key that has its colon is left to the editor, which would write a new one bare.
    for (const [name, member] of [
      ["two.tools.json", "|"],
      ["two.json", '"|": "B"'],
    ]) {
      const marked = `[{"name": "a", "title": "A", "inputSchema": {"type": "object"}}, {"name": "b", "inputSchema": {}, ${member}}]`;
      const document = await show(name, marked.replace("|", ""));
      await extensions.getExtension("vscode.json-language-features").activate();
      const { items } = await commands.executeCommand(
        "vscode.executeCompletionItemProvider",
        document.uri,
        document.positionAt(marked.indexOf("|")),
      );
      const labels = items.map(({ label }) => label.label ?? label);
      const counts = ["title", "annotations"].map((wanted) => labels.filter((label) => label === wanted).length);
      assert.deepEqual([name, ...counts], [name, 1, 1]);
    }
  },

  async "hover, definition and rename reach across files"() {
    const document = await show("draft-release.session.yaml");
    const position = document.positionAt(document.getText().indexOf("list_releases") + 2);
    const [hover] = await commands.executeCommand("vscode.executeHoverProvider", document.uri, position);
    assert.match(hover.contents[0].value, /readOnlyHint \| true/);
    const [definition] = await commands.executeCommand("vscode.executeDefinitionProvider", document.uri, position);
    assert.equal(definition.uri.path, inWorkspace("github.tools.yaml").path);
    const edit = await commands.executeCommand(
      "vscode.executeDocumentRenameProvider",
      document.uri,
      position,
      "releases",
    );
    assert.equal(edit.size, 3);
  },

  async "a finding in JSON is suppressed in a new configuration file"() {
    const { uri } = await show("spaced.json", '{"name": "a b", "inputSchema": {"type": "object"}}');
    await eventually(() => assert.deepEqual(rulesOf(uri), ["invalid-name"]));
    const actions = await commands.executeCommand(
      "vscode.executeCodeActionProvider",
      uri,
      ours(uri)[0].range,
      "quickfix",
    );
    await workspace.applyEdit(actions.find(({ title }) => title.startsWith("Suppress invalid-name")).edit);
    await eventually(() => assert.deepEqual(rulesOf(uri), []));
  },

  async "the command opens a preview"() {
    await show("two-private-sources.session.yaml");
    await commands.executeCommand("labelwright.preview", inWorkspace("two-private-sources.session.yaml"));
    await eventually(() =>
      assert.ok(
        window.tabGroups.all
          .flatMap(({ tabs }) => tabs)
          .some(({ label }) => label === "Flow: two-private-sources.session.yaml"),
      ),
    );
  },
};

/** VS Code calls this, and fails the run if it throws. */
export async function run() {
  for (const [title, body] of Object.entries(TESTS)) {
    console.log(`suite: ${title}`);
    await body();
  }
}
