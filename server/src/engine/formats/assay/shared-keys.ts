import { once } from "../../base/collections";
import { parsePointer, startsWith } from "../../base/json";
import knowledge from "../../knowledge/assay.json";
import type { Node } from "../../syntax/document/document";
import { type Schema, schemaAt } from "../../syntax/validation/schema";
import { schemaNamed } from "../../syntax/validation/validate";

/** Keys that other Assay commands read from the proxy's policy file. The proxy neither enforces nor hashes them. */
export const SHARED_KEYS = knowledge.sharedKeys.map(parsePointer);

export function isUnderSharedKey({ path }: Node): boolean {
  return SHARED_KEYS.some((key) => startsWith(path, key));
}

/** The schema of what the proxy itself loads. */
export const proxySchema = once((): Schema => {
  const schema = structuredClone(schemaNamed("assayPolicy"));
  for (const path of SHARED_KEYS) delete schemaAt(schema, path.slice(0, -1))?.properties?.[path.at(-1) ?? ""];
  return schema;
});
