import { createRequire } from "node:module";
import { join } from "node:path";
import { HERE, save } from "./measure.mjs";

const require = createRequire(import.meta.url);
const string = { type: "string" };
const objectSchema = {
  type: "object",
  required: ["type"],
  properties: {
    type: { const: "object" },
    properties: { type: "object", additionalProperties: { type: "object" } },
    required: { type: "array", items: string },
  },
};
const hints = Object.fromEntries(
  ["readOnlyHint", "destructiveHint", "idempotentHint", "openWorldHint"].map((hint) => [hint, { type: "boolean" }]),
);
const tool = {
  type: "object",
  required: ["name", "inputSchema"],
  properties: {
    name: string,
    title: string,
    description: string,
    inputSchema: objectSchema,
    outputSchema: objectSchema,
    annotations: { type: "object", properties: { title: string, ...hints } },
    _meta: { type: "object" },
  },
};

/** What the MCP specification's schema asks of a list of tools. */
const SCHEMA = { type: "object", required: ["tools"], properties: { tools: { type: "array", items: tool } } };
const schemas = [{ uri: "file:///mcp.schema.json", fileMatch: ["*"], schema: SCHEMA }];

/** Each validates a TextDocument in this process, with no transport and no debounce. */
export async function validators() {
  const json = (await import("vscode-json-languageservice")).getLanguageService({});
  json.configure({ schemas });
  const yaml = require("yaml-language-server").getLanguageService({
    schemaRequestService: () => Promise.resolve(JSON.stringify(SCHEMA)),
    workspaceContext: { resolveRelativePath: (path) => path },
  });
  yaml.configure({ validate: true, customTags: [], schemas });
  return {
    json: (document) => json.doValidation(document, json.parseJSONDocument(document)),
    yaml: (document) => yaml.doValidation(document, false),
  };
}

export function spectral(file) {
  const ruleset = save(
    "ruleset.json",
    JSON.stringify({
      rules: {
        mcp: { given: "$", severity: "error", then: { function: "schema", functionOptions: { schema: SCHEMA } } },
      },
    }),
  );
  return [join(HERE, "node_modules/@stoplight/spectral-cli/dist/index.js"), "lint", "--ruleset", ruleset, file];
}
