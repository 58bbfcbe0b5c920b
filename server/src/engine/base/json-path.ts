import type { Key } from "./json";
import { pattern } from "./patterns";

const DOTTED_NAME = /\.([A-Za-z_\P{ASCII}][\w\P{ASCII}]*)/u;
const INDEX = /(0|-?[1-9]\d*)/;
const SINGLE_QUOTED = /'((?:[^'\\]|\\.)*)'/;
const DOUBLE_QUOTED = /"((?:[^"\\]|\\.)*)"/;
const SEGMENT = pattern("uy")`\s*(?:${DOTTED_NAME}|\[\s*(?:${INDEX}|${SINGLE_QUOTED}|${DOUBLE_QUOTED})\s*\])`;

function unescaped(name: string): string {
  return name.replace(/\\(u[0-9a-fA-F]{4}|.)/g, (escape, code: string) =>
    /^([bfnrt]|u....)$/.test(code) ? (JSON.parse(`"${escape}"`) as string) : code,
  );
}

/** The keys of a JSONPath (RFC 9535) that selects one node, such as `$.a[0]`. Other text gives undefined. */
export function parseSingularPath(query: string): Key[] | undefined {
  if (!query.startsWith("$")) return undefined;
  const keys: Key[] = [];
  for (SEGMENT.lastIndex = 1; SEGMENT.lastIndex < query.length;) {
    const [matched, name, index, single, double] = SEGMENT.exec(query) ?? [];
    if (!matched) return undefined;
    keys.push(index === undefined ? (name ?? unescaped(single ?? double ?? "")) : Number(index));
  }
  return keys;
}
