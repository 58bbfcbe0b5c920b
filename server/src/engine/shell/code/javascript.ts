import { anyPattern, pattern } from "../../base/patterns";
import knowledge from "../../knowledge/shell.json";
import { type Reading, sortModules } from "./reading";

/**
 * Reads inline JavaScript. A risky word counts even within a string, since only a parser could tell where strings end.
 */

const STRING = /(?<quote>["'`])(?<text>[^"'`\\$\n]*)\k<quote>/;
const IMPORT = new RegExp(
  `\\b(?:(?:require|import)\\s*\\(\\s*|from\\s*|import\\s+)${STRING.source}(?=\\s*(?:[);\\n]|$))`,
  "g",
);
const FILE_CALL = new RegExp(
  `\\b(?<verb>read|write|append)File(?:Sync)?\\(\\s*(?:0|${STRING.source}|(?<name>\\w+))\\s*[,)]`,
  "g",
);
const BUN_READ = new RegExp(`\\bBun\\.file\\(${STRING.source}\\)\\.(?:text|json)\\(\\)`, "g");

const NETWORK = /\b(?:fetch|WebSocket|XMLHttpRequest|EventSource|navigator|child_process|worker_threads)\b/;
/** `node -e` offers its own modules without an import. */
const BUILT_IN_MODULE = /(?<![\w./-])(?:https?|http2|net|tls|dgram|dns|vm|cluster|inspector|repl|os|module)\b(?!:)/;
const EVALUATOR = /\b(?:eval|Function|constructor|require|Reflect|Worker)\b/;
const GLOBAL_OBJECT = /\b(?:globalThis|global|this|Bun(?!\.(?:semver|version)\b)|Deno)\b/;
const DYNAMIC_IMPORT = /\bimport\s*[(.]/;
/** An escape can spell any of these names. */
const UNICODE_ESCAPE = /\\u/;
const RUNS_TEXT = anyPattern([EVALUATOR, GLOBAL_OBJECT, DYNAMIC_IMPORT, UNICODE_ESCAPE]);
const PROCESS = /\bprocess\b(?!\.(?:argv|std\w+|exit\w*|versions?|cwd|platform|arch|hrtime)\b)(?:\.\w+)?/;
const ONLY_LOOKS = /(?:exists|readdir|l?stat)Sync/;
const SYNC_CALL = pattern()`\b(?!${ONLY_LOOKS})\w+Sync\b`;
const MEMBER_OF_FS = pattern()`\bfs\s*(?:\[|\.(?!${ONLY_LOOKS})\w+)`;
const ASYNC_FILE_CALL =
  /\b(?:rm|rmdir|unlink|cp|rename|promises|(?:read|write|append|copy|exec)File|create\w+Stream)\b/;
const OTHER_FILE_CALL = anyPattern([SYNC_CALL, MEMBER_OF_FS, ASYNC_FILE_CALL]);
const COMPUTED_MEMBER = /\[[^\]]*["'`]\s*\+|\[\s*`/;
const RISKS = anyPattern([NETWORK, BUILT_IN_MODULE, RUNS_TEXT, PROCESS, OTHER_FILE_CALL, COMPUTED_MEMBER]);

/** The string that a variable holds, if the code binds that name only once. */
function constantIn(source: string, name: string): string | undefined {
  const bindings = source.match(
    new RegExp(`\\b${name}\\s*\\+?=(?!=)|\\b${name}\\s*\\)\\s*(?:=>|\\{)|\\b${name} (?:of|in) `, "g"),
  );
  return bindings?.length === 1
    ? new RegExp(`\\b${name}\\s*=\\s*${STRING.source}\\s*[;,\\n]`).exec(source)?.groups?.text
    : undefined;
}

export function readJavaScript(source: string): Reading {
  const specifiers = Array.from(source.matchAll(IMPORT), ({ groups }) => (groups?.text ?? "").replace(/^node:/, ""));
  const isFile = (specifier: string): boolean => /^[./]/.test(specifier);
  const modules = sortModules(
    specifiers.filter((specifier) => !isFile(specifier)),
    knowledge.javascript,
  );
  const texts = Array.from(
    source.replace(IMPORT, "").matchAll(new RegExp(STRING, "g")),
    ({ groups }) => groups?.text ?? "",
  );
  const reading: Reading = { reads: specifiers.filter(isFile), writes: [], texts, ...modules };
  for (const { groups: { verb, text, name } = {} } of source.matchAll(FILE_CALL)) {
    const path = name === undefined ? text : constantIn(source, name);
    if (path !== undefined) (verb === "read" ? reading.reads : reading.writes).push(path);
    else if (name !== undefined) reading.risk ??= `${verb}File on a computed path`;
  }
  reading.reads.push(...Array.from(source.matchAll(BUN_READ), ({ groups }) => groups?.text ?? ""));
  const rest = source
    .replace(BUN_READ, "")
    .replace(/\brequire\.resolve\(/g, "(")
    .replace(IMPORT, "")
    .replace(FILE_CALL, "(")
    .replace(/\bimport\s*\{[\s,]*(?:(?:read|write)FileSync[\s,]*)+\}/g, "");
  return { ...reading, risk: reading.risk ?? RISKS.exec(rest)?.[0] };
}
