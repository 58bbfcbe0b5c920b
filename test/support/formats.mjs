import { stringify } from "yaml";

const commentEachLine = (text, marker) =>
  text.replace(
    /^(\s*)(\S.*)$/gm,
    (_, indent, line, offset) => `${indent}${marker} above ${offset}.\n${indent}${line} ${marker} beside ${offset}.`,
  );
const yaml = (value, options) =>
  stringify(value, {
    lineWidth: 0,
    blockQuote: false,
    doubleQuotedAsJSON: true,
    aliasDuplicateObjects: false,
    ...options,
  });

/** The ways in which people write one value: each gives a file's extension and text. */
export const FORMATS = {
  "indented JSON": (value) => ["json", `${JSON.stringify(value, null, 2)}\n`],
  "minified JSON": (value) => ["json", JSON.stringify(value)],
  "JSON with tabs, CRLF and a byte-order mark": (value) => [
    "json",
    `\uFEFF${JSON.stringify(value, null, "\t").replaceAll("\n", "\r\n")}`,
  ],
  "JSON with comments": (value) => ["jsonc", commentEachLine(JSON.stringify(value, null, 4), "//")],
  "JSON with trailing commas": (value) => [
    "jsonc",
    JSON.stringify(value, null, 2).replace(/([^,[{\n])(\n *[\]}])/g, "$1,$2"),
  ],
  "JSON Lines": (value) => ["jsonl", `${JSON.stringify(value)}\n`],
  "block YAML": (value) => ["yaml", yaml(value)],
  "YAML with comments and CRLF": (value) => ["yaml", commentEachLine(yaml(value), "#").replaceAll("\n", "\r\n")],
  "YAML with flush lists and no last line break": (value) => [
    "yml",
    yaml(value, { indent: 4, indentSeq: false }).trimEnd(),
  ],
  "flow YAML": (value) => ["yaml", yaml(value, { collectionStyle: "flow" })],
  "flow YAML over several lines, with comments": (value) => [
    "yaml",
    commentEachLine(JSON.stringify(value, null, 2).replace(/^/gm, " "), "#"),
  ],
};

export const commentsOf = (document) =>
  document.comments.map(({ start, end }) => document.text.slice(start, end)).sort();
