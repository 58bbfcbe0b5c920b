import { type JSONPath, visit } from "jsonc-parser";
import { toPointer } from "../engine/base/json";
import { applyTextEdits, type TextEdit } from "../engine/syntax/document/text-edit";
import { hide, matchesOf } from "../masking/hide";
import type { Secret } from "./secrets";

const REDACTED = "[redacted]";
/** A string under one of these keys names or constrains something, so to change it would change the tool. */
const MEANINGFUL_KEY = /^(name|required|type|enum|const|pattern|format|\$(ref|id|schema|anchor|dynamic\w+))$/;
/** Changing any string within one of these blocks, except a title, would also change the tool. */
const MEANINGFUL_BLOCK = /^(dependentRequired|io\.modelcontextprotocol\/.*)$/;

export function redact(text: string, secrets: readonly Secret[]): string {
  const spans = secrets.flatMap(({ pattern }) => matchesOf(pattern, text));
  return hide(text, spans, () => REDACTED);
}

function isMeaningful(path: JSONPath): boolean {
  const keys = path.filter((key) => typeof key === "string");
  const last = keys.at(-1) ?? "";
  return MEANINGFUL_KEY.test(last) || (last !== "title" && keys.some((key) => MEANINGFUL_BLOCK.test(key)));
}

export interface Redaction {
  text: string;
  /** The names of the secrets that were replaced. */
  names: string[];
}

/**
 * Replaces secrets in a list's prose. It never changes a name, a key or a number, and throws if one holds a credential.
 */
export function redactManifest(manifest: string, secrets: readonly Secret[]): Redaction {
  // Secrets that are longer than the text are skipped for speed, since no encoding makes a value shorter.
  const heldBy = (text: string): Secret[] =>
    secrets.filter(({ value, pattern }) => text.length >= value.length && text.search(pattern) >= 0);
  const settings = new Set<Secret>();
  const leave = (held: Secret[], path: () => JSONPath): void => {
    for (const secret of held) {
      if (secret.isCredential)
        throw new Error(
          `nothing was saved: the list holds the value of ${secret.name} at ${toPointer(path()) || "/"}, where hiding it would change a tool`,
        );
      // The server itself uses this value as a name, so it is no secret in the prose either.
      settings.add(secret);
    }
  };

  const prose: (TextEdit & { held: Secret[] })[] = [];
  visit(manifest, {
    onObjectProperty: (key, _start, _length, _line, _column, path) => leave(heldBy(key), path),
    onLiteralValue(value: unknown, start, length, _line, _column, path) {
      const end = start + length;
      if (typeof value !== "string") {
        const digits = manifest.slice(start, end);
        return leave(
          secrets.filter((secret) => secret.value === digits),
          path,
        );
      }
      const held = heldBy(value);
      if (held.length === 0) return;
      if (isMeaningful(path())) leave(held, path);
      else prose.push({ start, end, text: value, held });
    },
  });

  const names = new Set<string>();
  const edits = prose.flatMap(({ held, ...edit }) => {
    const hidden = held.filter((secret) => !settings.has(secret));
    for (const { name } of hidden) names.add(name);
    return hidden.length === 0 ? [] : [{ ...edit, text: JSON.stringify(redact(edit.text, hidden)) }];
  });
  return { text: applyTextEdits(manifest, edits) ?? "", names: [...names] };
}
