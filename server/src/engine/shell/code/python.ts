import { anyPattern, pattern } from "../../base/patterns";
import knowledge from "../../knowledge/shell.json";
import { type Reading, sortModules } from "./reading";

const LONG_STRING = /"""(?:\\[^]|[^\\])*?"""|'''(?:\\[^]|[^\\])*?'''/;
const SHORT_STRING = /"(?:\\[^]|[^"\\\n])*"|'(?:\\[^]|[^'\\\n])*'/;
const STRING_BODY = anyPattern([LONG_STRING, SHORT_STRING]);
const COMMENT_OR_STRING = new RegExp(`#.*|(?:\\b([rbuft]{1,2}))?(${STRING_BODY.source})`, "gi");
/** In the code that is searched, each string is replaced by its number between quotes. */
const STRING = /^"(\d+)"$/;

const IMPORT = /(?:\bfrom\s+([\w.]+)\s+)?\bimport\b([^;\n]*)/g;
const OPENS_FILE = /\b(open|Path)\b(?:\(\s*([^,()]*)(?:,([^()]*))?)?/g;

const RUNS_TEXT = /(?<![\w.])(?:eval|exec|compile|getattr|setattr|globals|locals|vars|breakpoint|help)\b/;
const SPECIAL_NAME = /\b__(?!(?:name|main|version|file|init|doc|future)__)\w+/;
const INNER_MEMBER = /\.(?:modules|_(?!_)\w+|\w*frame|f_\w+)\b/;
const INTERNALS = anyPattern([SPECIAL_NAME, INNER_MEMBER]);
const HARMLESS_IN_OS = /path\.(?!os|expandvars)|listdir|getcwd|sep|linesep|walk|stat/;
const OPERATING_SYSTEM = pattern()`\bos\b(?!\.${HARMLESS_IN_OS}\b)(?:\.\w+)?`;
const CHANGES_FILES = /\.(?:unlink|rmdir|rename|chmod|symlink_to|hardlink_to|move|copy_into|FileIO|open_code)\b/;
const FINDS_FILES = /\.(?:r?glob|iterdir|joinpath|parents?|with_\w+|expanduser|home|\w+Path)\b/;
const BUILDS_OBJECTS = /\b(?:unsafe_load\w*|UnsafeLoader|Loader|get_type_hints|get_field)\b/;
/** Python reads many Unicode letters in a name as their ASCII twins, so such a letter could disguise `eval`. */
const NOT_ASCII = /[^\s -~]/;
const RISKS = anyPattern([
  RUNS_TEXT,
  INTERNALS,
  OPERATING_SYSTEM,
  CHANGES_FILES,
  FINDS_FILES,
  BUILDS_OBJECTS,
  NOT_ASCII,
]);

/** The code without comments and strings. The expressions in an f-string stay. */
function withoutStrings(source: string): { code: string; strings: string[] } {
  const strings: string[] = [];
  const code = source.replace(COMMENT_OR_STRING, (_, prefix: string = "", body?: string) => {
    if (body === undefined) return "";
    const text = body.replace(/^("""|'''|"|')([^]*)\1$/, "$2");
    if (/[ft]/i.test(prefix)) return `f[${text.slice(Math.max(text.indexOf("{"), 0), text.lastIndexOf("}") + 1)}]`;
    return text.includes("\\") ? "escaped" : `"${strings.push(text) - 1}"`;
  });
  return { code: code.replaceAll("\\\n", " "), strings };
}

/** The texts that an expression can be: a string, or a name that is only ever given strings. */
function textsOf(expression: string, code: string, strings: string[]): string[] | undefined {
  const number = STRING.exec(expression)?.[1];
  if (number !== undefined) return [strings[Number(number)] ?? ""];
  if (!/^[a-z_]\w*$/i.test(expression)) return undefined;
  const bindings = new RegExp(
    `\\b(?:(?:def|lambda|as|for)\\b[^:\\n]*?\\b${expression}\\b|${expression}\\s*[,+:/]?=(?!=))[^;\\n]*`,
    "g",
  );
  const plain = new RegExp(
    `^(?:${expression}\\s*=\\s*(?:(?:pathlib\\.)?Path)?|for ${expression} in )[[(]?("\\d+"(?:,\\s*"\\d+")*)[\\])]?\\s*(?::|$)`,
  );
  const lists = Array.from(code.matchAll(bindings), ([binding]) => plain.exec(binding)?.[1]);
  if (lists.length === 0 || lists.includes(undefined)) return undefined;
  return lists.flatMap((list = "") => list.split(",")).flatMap((item) => textsOf(item.trim(), code, strings) ?? []);
}

export function readPython(source: string): Reading {
  const { code: whole, strings } = withoutStrings(source);
  const imports = [...whole.matchAll(IMPORT)];
  const modules = imports.flatMap(
    ([, from, names = ""]) => from ?? names.split(",").map((name) => name.trim().split(" ")[0] ?? ""),
  );
  // An import with `as` or `*` gives a risky function another name, under which its uses would be missed.
  const hiding = imports.find(([text, from]) => from === "os" || /\*|\b(?:os|open|Path|io|modules)\s+as\b/.test(text));
  const code = whole.replace(IMPORT, "");
  const reading: Reading = { reads: [], writes: [], texts: strings, ...sortModules(modules, knowledge.python) };
  reading.risk ??= hiding?.[0] ?? RISKS.exec(code)?.[0];

  for (const [text, opener, first = "", rest = ""] of code.matchAll(OPENS_FILE)) {
    const paths = textsOf(first.trim(), code, strings);
    if (!paths || (opener === "Path" && code.includes("/")))
      return { ...reading, risk: reading.risk ?? `${text.slice(0, 4)} on a computed path` };
    const mode = /^\s*(?:mode\s*=\s*)?([^,=]+)(?:,|$)|\bmode\s*=\s*([^,]+)/.exec(rest);
    const modes = mode ? textsOf((mode[1] ?? mode[2] ?? "").trim(), code, strings) : ["r"];
    const writes =
      opener === "Path" ? /\.(?:write_\w+|touch|mkdir)\b/.test(code) : !modes?.every((each) => /^[rbt]+$/.test(each));
    reading.reads.push(...paths);
    if (writes) reading.writes.push(...paths);
  }
  return reading;
}
