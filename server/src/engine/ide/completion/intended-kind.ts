import { contentsOf, type Kind } from "../../formats/files/contents";
import { kindByName } from "../../formats/files/file-name";
import { type Files, isUnreadable } from "../../formats/files/files";
import { settingsFor } from "../../formats/files/settings";
import { nestedSchema } from "../../formats/schema-map";
import { BLANK } from "../../syntax/document/blank";
import type { Document, Node } from "../../syntax/document/document";
import { type Schema, schemaAt, type SchemaName } from "../../syntax/validation/schema";

/** Guesses the kind of a file that has too little content to show it, from its name and from the files that name it. */

const SCHEMA_NAMES: Partial<Record<Kind, SchemaName>> = {
  policy: "policy",
  session: "session",
  config: "config",
  result: "result",
  "assay-policy": "assayPolicy",
};

/** A manifest is a list of tools, bare or under `tools`, or else one tool. */
function manifestSchema(root: Node): Schema {
  const tool = nestedSchema("tool");
  const tools = { type: "array", items: tool, description: "The server's tools, as tools/list returns them." };
  if (root.isList) return tools;
  if (root.document.name.endsWith(".snap") || root.keys.some((key) => tool.properties?.[key])) return tool;
  const starters = tool.defaultSnippets?.map(({ label, description, body }) => ({
    label: `manifest with a ${label}`,
    description,
    body: { tools: [body] },
  }));
  return { type: "object", properties: { tools }, defaultSnippets: starters };
}

export function rootSchema(kind: Kind | undefined, root: Node): Schema | undefined {
  const name = kind && SCHEMA_NAMES[kind];
  if (kind === "tools") return manifestSchema(root);
  const starter = { label: "Labelwright configuration", body: { labelwright: "config/v1" } };
  return name && { ...(kind === "config" && { defaultSnippets: [starter] }), ...nestedSchema(name) };
}

/** Whether the keys near the top could all be this kind's, so that another program's file with such a name is left alone. */
function couldBe(kind: Kind, root: Node): boolean {
  const schema = rootSchema(kind, root) ?? {};
  const holders = kind === "tools" ? [root, ...root.items(), ...root.get("tools").items()] : [root];
  return holders.every((holder) =>
    holder.keys.every((key) => key === BLANK || key === "$schema" || schemaAt(schema, [...holder.path, key])),
  );
}

function isAmong(document: Document, paths: Node[], files: Files): boolean {
  return paths.some((path) => {
    const named = path.string ? files.expand(path.document, path.string) : [];
    return !isUnreadable(named) && named.some((other) => other.path === document.path);
  });
}

function isNamedManifest(document: Document, files: Files): boolean {
  const policies = [...files.around(document, "policy"), ...files.around(document, "session")].flatMap(
    (found) => found.policies,
  );
  const servers = policies.flatMap((policy) => policy.get("servers").members());
  return isAmong(
    document,
    servers.map((server) => server.get("tools")),
    files,
  );
}

function isNamedPolicy(document: Document, files: Files): boolean {
  const sessions = files.around(document, "session").flatMap((found) => found.sessions);
  return isAmong(
    document,
    sessions.flatMap((session) => session.get("policy").oneOrMany()),
    files,
  );
}

/**
 * The kind to read a file as while it is being written. Returns nothing if its content already shows its kind, or if it
 * is not ours.
 */
export function intendedKind(root: Node, files: Files): Kind | undefined {
  const { document } = root;
  const configured = settingsFor(document.path, files).kind;
  if (configured) return configured;
  const shown = contentsOf(document).kind;
  const byName = kindByName(document.path);
  if (shown) return shown === byName ? byName : undefined;
  if (byName && couldBe(byName, root)) return byName;
  if (couldBe("tools", root) && isNamedManifest(document, files)) return "tools";
  return couldBe("policy", root) && isNamedPolicy(document, files) ? "policy" : undefined;
}
