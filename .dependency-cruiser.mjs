/** The layers of the engine, from the bottom up. docs/architecture.md says what each is for. */
const LAYERS = [
  "knowledge",
  "base",
  "shell",
  "monitor",
  "syntax",
  "mcp",
  "source",
  "formats",
  "analysis",
  "lint",
  "ide",
];

const ENGINE = "^server/src/engine";

/** Forbids files that match `from` to import files that match `to`. */
const forbid = (name, from, to) => ({ name, severity: "error", from: { path: from }, to: { path: to } });

export default {
  forbidden: [
    ...LAYERS.slice(0, -1).map((layer, index) =>
      forbid(`${layer}-imports-upward`, `${ENGINE}/${layer}/`, `${ENGINE}/(${LAYERS.slice(index + 1).join("|")})/`),
    ),
    forbid("engine-file-outside-the-layers", "", `${ENGINE}/(?!(${LAYERS.join("|")})/)`),
    forbid("engine-imports-upward", ENGINE, "^(client|server/src/(?!engine/))"),
    forbid("workspace-imports-upward", "^server/src/workspace/", "^(client|server/src/(?!engine/|workspace/))"),
    forbid("face-imported", "^server/src/(?!cli/|lsp/)", "^server/src/(cli|lsp)/"),
    { name: "file-cycle", severity: "error", from: {}, to: { circular: true } },
    { name: "folder-cycle", severity: "error", scope: "folder", from: {}, to: { circular: true } },
    // The rule above counts a subfolder as a part of its parent, so it misses a cycle between those two.
    {
      name: "subfolder-imports-parent",
      severity: "error",
      from: { path: "^(server/src/.+)/[^/]+/[^/]+$" },
      to: { path: "^$1/[^/]+$", pathNot: `${ENGINE}/lint/rule\\.ts$` },
    },
    forbid("rule-type-imports-subfolder", `${ENGINE}/lint/[^/]+$`, `${ENGINE}/lint/[^/]+/`),
  ],
  options: {
    includeOnly: "^(server/src|client)/",
    exclude: "\\.generated\\.",
    // Imports of types count too.
    tsPreCompilationDeps: true,
  },
};
