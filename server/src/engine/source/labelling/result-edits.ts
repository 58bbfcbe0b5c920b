import type { JsonObject } from "../../base/json";
import { TRUST_ANNOTATIONS } from "../../knowledge/namespaces";
import type { Document } from "../../syntax/document/document";
import type { Span } from "../../syntax/document/syntax";
import { insertion, type TextEdit } from "../../syntax/document/text-edit";
import { writeCode } from "../../syntax/edit/code-writing";
import { NEVER } from "../program/conditions";
import type { DeclaredTool } from "../reading/server-code";
import { sourceFileOf } from "../reading/source-file";
import type { Way } from "../results/summary";
import { append } from "./append";
import { toolsDeclaredIn } from "./label-tools";

/** Adds a label to a result that has none. Code does not say who can read or write it, so the label is the strictest. */

export const ADD_LABEL = "Label this result private and untrusted";

const STRICTEST: Record<string, JsonObject> = {
  [TRUST_ANNOTATIONS]: { sensitive: true, untrusted: true },
  ifc: { integrity: "untrusted", confidentiality: "private" },
};

/** A return that is to get a label. */
interface Target {
  document: Document;
  way: Way;
  /** The function that the return lies in, if it is the tool's own. */
  handler?: Span;
  /** The result's literal, if it is written in the return itself. One in a helper serves other returns too. */
  brackets?: Span;
  key: string;
  label: JsonObject;
}

const codeOf = ({ text }: Document, { start, end }: Span): string => text.slice(start, end);
const codeBefore = ({ text }: Document, { start }: Span): string => text.slice(Math.max(start - 40, 0), start);
const around = ({ start, end }: Span, before: string, after: string): TextEdit[] => [
  insertion(start, before),
  insertion(end, after),
];

/** Names the result in a statement of its own, and sets its label in the next. `statements` gives those two. */
function beforeReturn({ document, way }: Target, statements: (code: string) => string[]): TextEdit[] | undefined {
  const { lines } = document;
  const { at, expression } = way;
  if (!lines.leadsLine(at.start) || !codeOf(document, at).startsWith("return")) return undefined;
  const added = statements(codeOf(document, expression)).map(
    (statement) => statement + lines.eol + lines.indentAt(at.start),
  );
  return [insertion(at.start, added.join("")), { start: expression.start, end: expression.end, text: "labelled" }];
}

function inScript({ document, way, handler, brackets, key, label }: Target): TextEdit[] | undefined {
  const meta = `_meta: ${writeCode(document, { [key]: label })}`;
  if (brackets) return append(document, brackets, [meta]);
  if (!way.isResult || way.hasMeta) return undefined;
  // A call may give a promise, whose members a spread would not see.
  const isCall = /^[\w$.]+\(/.test(codeOf(document, way.expression));
  if (isCall && !(handler && codeOf(document, handler).startsWith("async"))) return undefined;
  const wait = isCall ? "await " : "";
  if (/\blabelResult\b[^;]*labelwright\/labels/.test(document.text))
    return around(way.expression, `labelResult(${wait}`, `, ${writeCode(document, label)})`);
  return around(way.expression, `({ ...(${wait}`, `), ${meta} })`);
}

function inPython(target: Target): TextEdit[] | undefined {
  const { document, way, brackets, key, label } = target;
  const { text, lines } = document;
  const meta = writeCode(document, { [key]: label });
  if (way.isResult && brackets && text.charAt(brackets.start) === "(")
    return append(document, brackets, [
      `${codeBefore(document, brackets).endsWith("CallToolResult") ? "_meta" : "meta"}=${meta}`,
    ]);
  if (way.isResult)
    return way.hasMeta ? undefined : beforeReturn(target, (code) => [`labelled = ${code}`, `labelled.meta = ${meta}`]);
  // FastMCP checks a result against the function's annotated type, which a wrapped one would no longer fit.
  const isAnnotated = /\)\s*->/.test(text.slice(text.lastIndexOf("def ", way.at.start), way.at.start));
  const fastMcp = /^from fastmcp import /m.exec(text);
  if (!fastMcp || isAnnotated) return undefined;
  const imports = /import .*\bToolResult\b/.test(text)
    ? []
    : [insertion(fastMcp.index, `from fastmcp.tools.tool import ToolResult${lines.eol}`)];
  return [...imports, ...around(way.expression, "ToolResult(content=", `, meta=${meta})`)];
}

function inGo(target: Target): TextEdit[] | undefined {
  const { document, way, brackets, key, label } = target;
  const sdk = /(\w+)\.CallToolResult\b/.exec(document.text)?.[1] ?? "mcp";
  const entry = `${JSON.stringify(key)}: ${writeCode(document, label)}`;
  const meta = document.text.includes("mark3labs/mcp-go")
    ? `${sdk}.NewMetaFromMap(map[string]any{${entry}})`
    : `${sdk}.Meta{${entry}}`;
  if (brackets) return append(document, brackets, [`Meta: ${meta}`]);
  if (!way.isResult || way.hasMeta || !way.isOnlyResult) return undefined;
  return beforeReturn(target, (code) => [`labelled := ${code}`, `labelled.Meta = ${meta}`]);
}

function inCSharp(target: Target): TextEdit[] | undefined {
  const { document, way, brackets, key, label } = target;
  const members = Object.entries(label).map(([name, value]) => `["${name}"] = ${JSON.stringify(value)}`);
  const meta = `new() { [${JSON.stringify(key)}] = new System.Text.Json.Nodes.JsonObject { ${members.join(", ")} } }`;
  if (brackets && codeOf(document, brackets).endsWith("}")) return append(document, brackets, [`Meta = ${meta}`]);
  return way.isResult && !way.hasMeta
    ? beforeReturn(target, (code) => [`var labelled = ${code};`, `labelled.Meta = ${meta};`])
    : undefined;
}

function inRust({ document, way, key, label }: Target): TextEdit[] | undefined {
  if (!way.isResult || way.hasMeta || !/^[\w:.]+(\(|$| *\{)/.test(codeOf(document, way.expression))) return undefined;
  const meta = `serde_json::from_value(serde_json::json!(${writeCode(document, { [key]: label })})).ok()`;
  return around(way.expression, "{ let mut labelled = ", `; labelled.meta = ${meta}; labelled }`);
}

const WRITERS: Record<string, (target: Target) => TextEdit[] | undefined> = {
  python: inPython,
  go: inGo,
  "c-sharp": inCSharp,
  rust: inRust,
};

/** Returns nothing if the label cannot be written at this return. It takes the form that the server's other labels have. */
export function labelEdits(document: Document, { server, handlers }: DeclaredTool, way: Way): TextEdit[] | undefined {
  const { at, literal } = way;
  if (at.path !== sourceFileOf(document)?.path) return undefined;
  const isOwn = literal?.path === at.path && at.start <= literal.start && literal.end <= at.end && !way.hasMeta;
  const key = server.labelKey();
  const handler = handlers.find(({ start, end }) => start <= at.start && at.end <= end);
  const target = { document, way, handler, brackets: isOwn ? literal : undefined, key, label: STRICTEST[key] ?? {} };
  return (WRITERS[document.format] ?? inScript)(target);
}

/** The edits that label the result of the return at an offset, if it has no label. */
export function labelEditsAt(document: Document, offset: number): TextEdit[] | undefined {
  const covers = ({ start, end }: Span): boolean => start <= offset && offset <= end;
  const { declared } = toolsDeclaredIn(document).find((tool) => tool.declared.handlers.some(covers)) ?? {};
  const ways = declared?.results()?.ways.filter(({ at }) => covers(at)) ?? [];
  return declared && ways[0] && ways.every(({ labelled }) => labelled === NEVER)
    ? labelEdits(document, declared, ways[0])
    : undefined;
}
