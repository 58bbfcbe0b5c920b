import { memoize } from "../engine/base/collections";
import { pattern } from "../engine/base/patterns";

/** Finds keys and passwords in any text: by the name before them, by the place where they stand, or by their look. */

export interface Span {
  start: number;
  end: number;
}

const anyOf = (...patterns: RegExp[]): string => `(?:${patterns.map(({ source }) => source).join("|")})`;

const CREDENTIAL_WORD = anyOf(
  /token|secret|passw(?:or)?d|passphrase|authorization|cookie|credentials?/,
  /(?:api|access|private|secret|account|signing|encryption|license|master).?key/,
  /[_-](?:pat|pass|pwd|pin)/,
);
/** A name that says that its value is a credential. */
export const CREDENTIAL_NAME = new RegExp(`(?:${CREDENTIAL_WORD}|^(?:pat|pass|pin))$`, "i");
/** A name that may or may not be a credential's: `MAX_TOKENS` and `SORT_KEY` match too. */
export const HINTING_NAME = /token|key|secret|passw|auth(?!or)|credential|bearer|jwt|dsn|webhook|(^|[_-])pat[_-]/i;
/** A setting such as "production", which ordinary text may well hold. */
export const PLAIN_WORD = /^[a-z]{0,11}$/i;

/** A long run of letters and digits. A hash is one too, so this needs some other reason to suspect a key. */
export function looksRandom(text: string): boolean {
  return (text.match(/[a-z\d]{16,}/gi) ?? []).some((run) => /\d/.test(run) && /[a-z]/i.test(run));
}

const FORGE_OR_REGISTRY = /gh[pousr]|github_pat|npm|hf/;
const SERVICE = /gsk|r8|dop_v1|shp(?:at|ss|ca)|lin_api|ntn|sbp|whsec|[sr]k_(?:live|test)/;
/** The keys whose issuers give them a prefix, so that they can be recognised. */
const ISSUED_KEY = anyOf(
  pattern()`(?:${FORGE_OR_REGISTRY}|${SERVICE})_\w{16,255}`,
  /(?:sk|glpat|glrt|xox[abeprs]|xapp|pypi|xai|pplx|tvly|GOCSPX)-(?=[\w-]{0,255}[\dA-Z])[\w-]{16,400}/,
  /(?:AKIA|ASIA)[A-Z\d]{16}\b/,
  /(?:AIza|ATATT|ya29\.|hvs\.|AGE-SECRET-KEY-)[\w-]{20,400}/,
  /SG\.[\w-]{16,64}\.[\w-]{16,64}/,
  /eyJ[\w-]{8,2000}\.[\w-]{8,8000}\.[\w-]{0,2000}/,
);

const SPACE = /[ \t]{0,40}/.source;
const QUOTE = /(?:\\?["'`])?/.source;
const VALUE = anyOf(
  /\\"([^"\\\n]{1,300})\\"/,
  /"((?:[^"\\\n]|\\.){1,300})"/,
  /'([^'\n]{1,300})'/,
  /`([^`\n]{1,300})`/,
  /([^\s"'`;&|,<>\\]{1,2000})/,
);
const ASSIGNS = `${QUOTE}\\]?${SPACE}(?::=|=>|[=:])(?![=:])${SPACE}`;
const SCHEME = /(?:bearer|basic|token) +/.source;
const SPOKEN_NAME = /\b(?:password|passphrase|passcode|pin|token|secret|(?:api|access|secret) key)/.source;
const OF_WHAT = / (?:for|of|to|on)(?: [\w@.-]{1,40}){1,4}?/.source;
const IS = /(?: (?:is|was|to):?|:)/.source;
const WITHIN_COMMAND = /\b[^\n|;&]{0,200}?\s/.source;
/** The tools that take a password after a flag of one letter, which means something else to other tools. */
const TAKES_CAPITAL_P = /\b(?:sqlcmd|bcp|zip|unzip)/.source;
const READS_ONE_FROM_PIPE = anyOf(
  /--(?:password-stdin|with-token|with-api-key)/,
  /sudo -S/,
  /(?:secrets? (?:set|put|create))\b/,
);

/** Values that only refer to a credential: `$TOKEN`, `{{ secrets.key }}`, a path, or a value that is hidden already. */
const STANDS_FOR_ONE = /^(?:\$[{(]|\$[A-Z_][A-Z\d_]*$|\$[a-z_]+$|[{[<(]|%\w+%$|\.{0,2}\/[\w.-]+\/|~\/|\*+$|REDACTED_)/;
const CONSTANT = /true|false|null|nil|none|undefined/;
const TYPE_NAME = /string|str|number|int|bool(?:ean)?|any/;
const KEYWORD = pattern("i")`^(?:${CONSTANT}|${TYPE_NAME}|await|new|bearer|basic)$`;
/** A call, an index or a chain of members, as in `token = process.env.TOKEN`. */
const EXPRESSION = /^[a-z_][\w.?]*(?:[([]|\.[a-z_]+[)}\]]*$)/i;
const WORD = /^\W*[a-z_-]*\W*$/i;

const isGiven = (value: string): boolean => !STANDS_FOR_ONE.test(value) && !KEYWORD.test(value);

/**
 * Whether a word looks random: it switches between capitals, small letters and digits far more than
 * `parseHtml5Document` does.
 */
function isScrambled(word: string): boolean {
  const runs = word.match(/[A-Z]?[a-z]+|[A-Z]+|\d+/g) ?? [];
  return /[a-z]/.test(word) && /[A-Z]/.test(word) && /\d/.test(word) && runs.length * 3.2 > word.length;
}

/** The text that a clue matched before the value. */
interface Lead {
  lead: string;
  isQuoted: boolean;
}

interface Clue {
  /**
   * The pattern is tried only on a text that holds one of these, in lower case. Compiling all of them would slow each
   * hook.
   */
  needs: readonly string[] | "a long word";
  /** The credential is the last of its groups that matched. */
  pattern: string;
  keepsCase?: boolean;
  holds?: (value: string, before: Lead) => boolean;
}

const CREDENTIAL_STEMS = "token secret pass authorization cookie credential key _pat -pat pwd _pin -pin".split(" ");

function isAssignedValue(value: string, { lead, isQuoted }: Lead): boolean {
  // In `token = lexer` and `the secret: nobody knows`, a bare word is code or prose. In `TOKEN=word` it is the value.
  const isProse = WORD.test(value) && /\s/.test(lead) && !/^passw\w+:/i.test(lead);
  return isGiven(value) && (isQuoted || !(EXPRESSION.test(value) || isProse));
}

const isGivenKey = (value: string): boolean => isGiven(value) && isKeyLike(value);

const BY_CONTEXT: Clue[] = [
  { needs: "a long word", pattern: `(?<![A-Za-z\\d])(${ISSUED_KEY})`, keepsCase: true },
  {
    needs: ["private key"],
    pattern: /-----BEGIN [A-Z ]{0,40}PRIVATE KEY[A-Z ]{0,10}-----\s*((?:[^-]|-(?!----)){16,20000})/.source,
  },
  {
    needs: CREDENTIAL_STEMS,
    pattern: `${CREDENTIAL_WORD}${ASSIGNS}(?!${QUOTE}${SCHEME})${VALUE}`,
    holds: isAssignedValue,
  },
  // A connection string's `Pwd=`. In capitals it is the shell's working directory.
  {
    needs: ["pw", "pass"],
    pattern: `(?<![\\w-])(?:[Pp]wd?|[Pp]ass|PW|PASS)${ASSIGNS}${VALUE}`,
    keepsCase: true,
    holds: (value, before) => isAssignedValue(value, before) && /\D/.test(value),
  },
  { needs: ["</"], pattern: `${CREDENTIAL_WORD}>([^<>\\n]{1,300})</[\\w:-]{0,40}?${CREDENTIAL_WORD}>`, holds: isGiven },
  {
    needs: ["config"],
    pattern: `\\bconfig(?:ure)? set [^\\s=]{0,200}?${CREDENTIAL_WORD}${QUOTE} +(?!-)${VALUE}`,
    holds: isGiven,
  },
  {
    needs: ["key", "auth", "sig", "secret"],
    pattern: `(?:key|auth|sig|signature|secret\\w{1,20})${ASSIGNS}${VALUE}`,
    holds: isGivenKey,
  },
  {
    needs: ["bearer ", "basic ", "token "],
    pattern: `\\b${SCHEME}([\\w.~+/=-]{6,2000})`,
    holds: (value) => isGiven(value) && /\d|=$|[a-z][A-Z].*[a-z][A-Z]/.test(value),
  },
  { needs: ["cookie:"], pattern: /\bcookie: *([^\n"'\\]{6,4000})/.source, holds: (value) => value.includes("=") },
  { needs: CREDENTIAL_STEMS, pattern: `--[\\w-]{0,40}?${CREDENTIAL_WORD}[ \\t]+(?!-)${VALUE}`, holds: isGiven },
  { needs: ["-k", "-t "], pattern: `\\s(?:-[kKt]|--key)[ \\t]+${VALUE}`, keepsCase: true, holds: isGivenKey },
  // In prose: "the password for the database is hunter2".
  {
    needs: ["pass", "pin", "token", "secret", " key"],
    pattern: `${SPOKEN_NAME}(?:${OF_WHAT}${IS}|${IS}|) +${VALUE}`,
    holds: (value, before) =>
      isGiven(value) && !EXPRESSION.test(value) && value.length > 3 && isUnlikeProse(value, before),
  },
  { needs: ["@"], pattern: /:\/\/[^\s/:@]{0,200}:([^\s/"']{1,300})@/.source, holds: isGiven },
  {
    needs: ["curl"],
    pattern: `\\bcurl${WITHIN_COMMAND}(?:-u|--user)[ =]?${QUOTE}[^\\s:]{0,200}:([^\\s"']{1,300})`,
    keepsCase: true,
    holds: isGiven,
  },
  {
    needs: ["mysql", "mariadb"],
    pattern: `\\b(?:mysql\\w{0,8}|mariadb)${WITHIN_COMMAND}-p${VALUE}`,
    keepsCase: true,
    holds: isGiven,
  },
  {
    needs: ["sshpass", "mongosh", " login"],
    pattern: `\\b(?:sshpass|mongosh|(?:docker|podman|az) login)${WITHIN_COMMAND}-p ?${VALUE}`,
    keepsCase: true,
    holds: isGiven,
  },
  { needs: ["redis-cli"], pattern: `\\bredis-cli${WITHIN_COMMAND}-a ${VALUE}`, keepsCase: true, holds: isGiven },
  { needs: ["-p "], pattern: `${TAKES_CAPITAL_P}${WITHIN_COMMAND}-P ${VALUE}`, keepsCase: true, holds: isGiven },
  { needs: ["pass:"], pattern: `\\s-pass\\w{0,4} ${QUOTE}pass:${VALUE}`, holds: isGiven },
  {
    needs: ["secret set"],
    pattern: `\\bsecret set${WITHIN_COMMAND}(?:-b|--body|--value)[ =]${VALUE}`,
    holds: isGiven,
  },
  {
    needs: ["--password-stdin", "--with-", "sudo -s", "secret"],
    pattern: `\\b(?:echo(?: -n)?|printf(?: ${QUOTE}%s${QUOTE})?) +${VALUE}${SPACE}\\|[^\\n|;&]{0,200}?${READS_ONE_FROM_PIPE}`,
    keepsCase: true,
    holds: isGiven,
  },
  { needs: ["identified "], pattern: `\\bidentified (?:with \\w{1,40} )?by (?=\\\\?["'])${VALUE}`, holds: isGiven },
  {
    needs: ["hooks"],
    pattern: /(?:hooks\.slack\.com\/services\/|discord(?:app)?\.com\/api\/webhooks\/)([\w/-]{16,300})/.source,
  },
  { needs: ["telegram"], pattern: /api\.telegram\.org\/bot([\w:-]{16,100})/.source },
];

/** A word of its own, which is no part of a path, a file's name, a digest such as `sha512-…`, or encoded data. */
const BY_LOOK: Clue = {
  needs: "a long word",
  pattern: /(?<![\w+/.\\-])(?!sha\d+-|REDACTED_)([A-Za-z\d][\w+/-]{23,127}={0,2})(?![\w+/=-]|\.\w)/.source,
  keepsCase: true,
  holds: (word) => /^[\da-f]{32}$/.test(word) || (isScrambled(word) && !/(?:^|\/)[a-z_-]{3,}\//.test(word)),
};

function isUnlikeProse(value: string, { lead, isQuoted }: Lead): boolean {
  return /\d|[!@#$%^*+]./.test(value) || (/^pass/i.test(lead) && (isQuoted || /.[A-Z]|!$/.test(value)));
}

/**
 * Whether a value could be a key, such as a UUID. The test is loose, so use it only where something else suggests a
 * key.
 */
export function isKeyLike(value: string): boolean {
  return /^[\w+%=-][\w+/%=-]{11,}$/.test(value) && /[a-z]/i.test(value) && (value.match(/\d+/g) ?? []).length > 2;
}

const compiled = memoize(({ pattern, keepsCase }: Clue) => new RegExp(pattern, keepsCase ? "dg" : "dgi"));

function spansOf(clue: Clue, text: string): Span[] {
  const { holds } = clue;
  return Array.from(text.matchAll(compiled(clue))).flatMap((match) => {
    const [start, end] = match.indices?.findLast(Boolean) ?? [0, 0];
    const written = text.slice(start, end);
    const lead = text.slice(match.index, start);
    const isQuoted = /["'`]$/.test(lead);
    // A sentence's full stop, or the bracket around a phrase, is no part of a bare value.
    const value = isQuoted ? written : written.replace(/(?<=.)[.)\s]{1,4}$/, "");
    const isCredential = !value.startsWith("REDACTED_") && (!holds || holds(value, { lead, isQuoted }));
    return isCredential ? { start, end: start + value.length } : [];
  });
}

/** The arguments whose values name something. They often look random, and a policy has to read them. */
const NAMING_KEY = /^(?:path|cwd|id)$|[_-]ids?$|[a-z]Ids?$|_path$|Path$/;
/** Names such as `pageToken` end like a credential's, but their values only say where a list goes on. */
const PAGING_KEY = /(?:page|next|continuation|sync|progress).?token$/i;

/** Where a text holds credentials. `name` is the key, variable or option whose value the text is. */
export function credentialsIn(text: string, name = ""): Span[] {
  const isNamed = CREDENTIAL_NAME.test(name) && !PAGING_KEY.test(name);
  if (text !== "" && isGiven(text) && (isNamed || (HINTING_NAME.test(name) && isKeyLike(text))))
    return [{ start: new RegExp(`^${SCHEME}`, "i").exec(text)?.[0].length ?? 0, end: text.length }];
  const lowered = text.toLowerCase();
  const hasLongWord = /[\w+/-]{16}/.test(text);
  return [...BY_CONTEXT, ...(NAMING_KEY.test(name) ? [] : [BY_LOOK])]
    .filter(({ needs }) => (needs === "a long word" ? hasLongWord : needs.some((word) => lowered.includes(word))))
    .flatMap((clue) => spansOf(clue, text));
}
