import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import globals from "globals";
import typescript from "typescript-eslint";

/** Limits what a folder may run. Types run nothing, so they are allowed. dependency-cruiser checks the order of the layers. */
function layer(files, regex, message) {
  return {
    files,
    rules: {
      "@typescript-eslint/no-restricted-imports": ["error", { patterns: [{ regex, message, allowTypeImports: true }] }],
    },
  };
}

const RUNS = "^(node:(child_process|net|https?)|cross-spawn|@modelcontextprotocol/client)";
const ONE_WRITER = "Users' files are written by workspace/writer.ts.";

const PACKED = "Give each binding a line of its own.";
const BARE_BOOLEAN = "A bare true or false says nothing at the call. Name it, or call a function that is named for it.";
// These methods store or compare a value, and a boolean is then that value and not a switch.
const TAKES_A_VALUE = "/^(set|get|has|includes|push|fill|concat|setProperty|executeCommand|update)$/";

const HARD_TO_READ = [
  {
    selector: "VariableDeclarator[id.type=ArrayPattern] > ArrayExpression.init:not(:has(> SpreadElement))",
    message: PACKED,
  },
  { selector: "AssignmentExpression[left.type=ArrayPattern][right.type=ArrayExpression]", message: PACKED },
  {
    selector: `:matches(CallExpression, NewExpression)[arguments.length>1]:not([callee.name=/^(set|inPlaceOf)$/]):not([callee.property.name=${TAKES_A_VALUE}]) > Literal[raw=/^(true|false)$/]`,
    message: BARE_BOOLEAN,
  },
  { selector: "Literal[regex.pattern.length>100]", message: "Build a long pattern from named parts." },
];

export default defineConfig(
  { ignores: ["dist", ".cache", "**/*.generated.js"] },
  js.configs.recommended,
  { languageOptions: { globals: globals.node } },
  {
    files: ["**/*.ts", "**/*.tsx"],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      "@typescript-eslint/explicit-module-boundary-types": "error",
      "no-restricted-syntax": ["error", ...HARD_TO_READ],
    },
  },
  layer(
    ["server/src/engine/**/*.ts"],
    `^(node:(?!crypto$|vm$)|vscode)|/(workspace|lsp|cli|capture)/|${RUNS}`,
    "The engine does no I/O and knows no editor.",
  ),
  layer(
    ["server/src/workspace/**", "server/src/review/**"],
    `^vscode|/(lsp|cli|capture)/|${RUNS}`,
    "The workspace reads files, and knows nobody who asks.",
  ),
  layer(
    ["server/src/cli/**"],
    `^vscode|/lsp/|/capture/(client|connection|pages|wire|causes|sign-in|\\w+-transport)|${RUNS}`,
    "The server and the MCP client are bundles of their own.",
  ),
  layer(
    ["server/src/lsp/**"],
    `/cli/|/capture/(?!endpoint$)|${RUNS}`,
    "The language server starts and contacts nothing.",
  ),
  layer(
    ["client/**/*.ts", "client/**/*.tsx"],
    "/server/src/(?!lsp/(\\w+-)?protocol$|engine/(base/wording|monitor/tool-ref|analysis/[\\w-]+/(phrases|path-session))$)",
    "The client shows what the server decided.",
  ),
  {
    files: ["server/src/{cli,review,allowing,installation,capture}/**"],
    ignores: ["server/src/cli/output/terminal.ts"],
    rules: {
      "no-restricted-imports": [
        "error",
        {
          patterns: [
            { regex: "write-(whole|file-atomic)$", message: ONE_WRITER },
            {
              regex: "^node:fs",
              importNamePattern: "^(write|append|copyFile|cp|rename|createWrite)",
              message: ONE_WRITER,
            },
          ],
        },
      ],
    },
  },
  {
    files: ["server/src/engine/**", "server/src/workspace/**", "server/src/lsp/**"],
    rules: { "no-restricted-globals": ["error", "fetch"] },
  },
);
