// Writes docs/rules from the rules themselves. A test fails if the pages are out of date.
import { execFileSync } from "node:child_process";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";

const explain = (...args) =>
  execFileSync(process.execPath, ["dist/labelwright.js", "explain", ...args], {
    encoding: "utf8",
    env: { ...process.env, NO_COLOR: "1" },
  });
const rules = explain()
  .trim()
  .split("\n")
  .map((line) => line.split(/ {2,}/));

rmSync("docs/rules", { recursive: true, force: true });
mkdirSync("docs/rules", { recursive: true });
for (const [id] of rules) writeFileSync(`docs/rules/${id}.md`, explain(id));
writeFileSync(
  "docs/rules/README.md",
  `# Rules

An **error** breaks a MUST, will not load, or lets a flow through that the author meant to stop. A **warning** is very likely a
mistake. An **info** is advice. A rule's page says where its findings have another severity than the one below.

A **safe** fix keeps the meaning or tightens it; \`check --fix\` and \`source.fixAll\` apply only those. A fix that raises trust,
lowers confidentiality, widens a permission or replaces a digest is offered in the editor alone.

| Rule | Severity | Reports |
|---|---|---|
${rules.map(([id, severity, summary]) => `| [${id}](${id}.md) | ${severity} | ${summary} |`).join("\n")}
`,
);
