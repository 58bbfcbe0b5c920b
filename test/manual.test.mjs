import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { expect, test } from "vitest";
import { cli, project, ROOT } from "./support/project.mjs";

const read = (path) => readFileSync(resolve(ROOT, path), "utf8");
const yamlIn = (page) => Array.from(read(page).matchAll(/```yaml\n(.*?)```/gs), ([, text]) => text);

/** The pages that people write. The rule pages are generated. */
const MANUAL = readdirSync(join(ROOT, "docs"))
  .filter((name) => name.endsWith(".md"))
  .map((name) => `docs/${name}`);

test("the worked example of the flow rules decides as the page says", () => {
  const folder = project({ "example.session.yaml": yamlIn("docs/decisions.md")[0] });
  const { steps } = cli(folder, "simulate", "example.session.yaml", "--format", "json").json.sessions[0];
  expect(steps.map((step) => step.expect.holds)).toEqual([true, true, true, true, true]);
});

test("the example of a session passes under the example of a policy", () => {
  const [policy, session] = yamlIn("docs/formats.md");
  const folder = project({
    "code.policy.yaml": policy,
    "mail.session.yaml": session,
    "manifests/code.json": JSON.stringify({ tools: [{ name: "list_releases", inputSchema: { type: "object" } }] }),
  });
  const { steps } = cli(folder, "simulate", "mail.session.yaml", "--format", "json").json.sessions[0];
  expect(steps.map((step) => step.expect.holds)).toEqual([true, true]);
});

test("every link between the manual's pages leads to a page, and to a heading on it", () => {
  const pages = [
    "README.md",
    "CHANGELOG.md",
    ...readdirSync(join(ROOT, "docs"), { recursive: true }).map((name) => `docs/${name}`),
  ];
  const anchorsOf = (text) =>
    Array.from(text.matchAll(/^#+ (.*)/gm), ([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
  const broken = pages
    .filter((page) => page.endsWith(".md"))
    .flatMap((page) =>
      Array.from(read(page).matchAll(/\]\(([\w./-]+\.md)?(?:#([\w-]+))?\)/g)).flatMap(([link, file, anchor]) => {
        const target = file ? join(dirname(page), file) : page;
        return pages.includes(target) && (!anchor || anchorsOf(read(target)).includes(anchor))
          ? []
          : `${page}: ${link}`;
      }),
    );
  expect(broken).toEqual([]);
});

test("every link from the manual to a schema, an example or the code leads to a file", () => {
  const broken = MANUAL.flatMap((page) =>
    Array.from(read(page).matchAll(/\]\((\.\.\/[^)#]+)/g), ([, link]) => join(dirname(page), link)),
  ).filter((path) => !existsSync(join(ROOT, path)));
  expect(broken).toEqual([]);
});

test("the page on editors names every method that the server adds to LSP", () => {
  const methods = readdirSync(join(ROOT, "server/src/lsp"))
    .filter((name) => name.endsWith("protocol.ts"))
    .flatMap((name) => Array.from(read(`server/src/lsp/${name}`).matchAll(/"labelwright\/(\w+)"/g), ([, id]) => id));
  expect(methods).toContain("preview");
  expect(methods.filter((method) => !read("docs/editors.md").includes(`\`${method}\``))).toEqual([]);
});

test("the README and the manual stay within 20,000 words, so that a newcomer can finish them", () => {
  const words = ["README.md", ...MANUAL].flatMap((page) => read(page).match(/\S+/g));
  expect(words.length).toBeLessThanOrEqual(20_000);
});
