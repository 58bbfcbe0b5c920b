import { anyPattern } from "../../base/patterns";
import { PLAIN, type Reading, risky } from "./reading";

/** The small languages of text filters. Each has a few ways to touch files or run commands. */

/** The text up to the next `delimiter`, which a named group has captured. */
const upTo = (delimiter: string): string => `(?:\\\\[^]|(?!\\k<${delimiter}>)[^\\\\])*\\k<${delimiter}>`;

const SED_ADDRESS = new RegExp(
  `[\\d$~+,!\\s;{}]+|(?:\\\\(?<sign>.)${upTo("sign")}|/(?:\\\\.|\\[[^\\]]*\\]|[^/\\\\])*/)[IM]*`,
  "y",
);
const SED_SUBSTITUTION = new RegExp(`[sy](?<sign>[^\\\\\\n])${upTo("sign")}${upTo("sign")}[gpiImM\\d]*`, "y");
const SED_PLAIN_COMMAND = /[=dDgGhHlnNpPqQxzF]|[aic](?:\\[^]|[^\n\\])*|#.*|[:btT][^;\n}]*/y;
const SED_FILE_COMMAND = /([rRwW]) *(.*)/y;

function matchAt(pattern: RegExp, text: string, index: number): RegExpExecArray | null {
  pattern.lastIndex = index;
  return pattern.exec(text);
}

export function readSed(script: string): Reading {
  const reading: Reading = { reads: [], writes: [], libraries: [], texts: [] };
  for (let index = 0; index < script.length;) {
    const plain = [SED_ADDRESS, SED_SUBSTITUTION, SED_PLAIN_COMMAND].reduce<RegExpExecArray | null>(
      (found, pattern) => found ?? matchAt(pattern, script, index),
      null,
    );
    const [text, command, path = ""] = plain ?? matchAt(SED_FILE_COMMAND, script, index) ?? [];
    if (text === undefined) return { ...reading, risk: script.slice(index, index + 20) };
    if (!plain) (command?.toLowerCase() === "r" ? reading.reads : reading.writes).push(path);
    index += text.length;
  }
  return reading;
}

const AWK_TEXT = /"(?:\\.|[^"\\\n])*"|(?<=(?:^|[(,~!&|{};\n])\s{0,20})\/(?:\\.|[^/\\\n])+\//g;
const AWK_RISKS = anyPattern([
  /\b(?:system|ENVIRON|ARGV|SYMTAB)\b|@\w+/,
  /(?<!\|)\|(?!\|)/,
  /\bgetline\b[^;}\n]*</,
  /\bprintf?\b[^;}\n]*>/,
]);

export function readAwk(program: string): Reading {
  const code = program
    .replaceAll("\\\n", "")
    .replace(AWK_TEXT, '""')
    .replace(/,\s*\n/g, ",");
  // Within parentheses `>` is a comparison, and must not be taken for a redirection into a file.
  return risky(AWK_RISKS.exec(code.replace(/\([^()]*\)/g, (group) => group.replaceAll(">", "")))?.[0]);
}

const PERL_SUBSTITUTION = `(?:s|tr|y)(?<sign>[/|#!,~])${upTo("sign")}${upTo("sign")}[gimsxdr]*`;
const PERL_STATEMENT = new RegExp(
  `\\s*(?:${PERL_SUBSTITUTION}|print (?:if|unless) /(?:\\\\.|[^/\\\\])*/[ims]*)\\s*(?:;\\s*|$)`,
  "gy",
);
/** Perl runs code that is interpolated into a pattern or a replacement. */
const PERL_INTERPOLATION = /(?<!\\)(?:\\\\)*(?:@\{|\$\{(?!\d+\})|\$\w+[[{])|\(\?\??\{|\bENV\b/;

export function readPerl(program: string): Reading {
  const rest = program.replace(PERL_STATEMENT, "");
  return risky(PERL_INTERPOLATION.exec(program)?.[0] ?? (rest === "" ? undefined : rest.slice(0, 20)));
}

export function readJq(filter: string): Reading {
  // Strings are blanked before the search for risks, unless one holds `\(…)`, which jq runs as code.
  const code = filter.replace(/"(?:\\[^(]|[^"\\])*"/g, filter.includes("\\(") ? "$&" : '""');
  const risk = /\$ENV\b|(?<![\w.$])(?:(?:str)?env(?:subst)?|load\w*)\b(?!\s*:)/.exec(code)?.[0];
  return risk === undefined ? PLAIN : risky(risk);
}
