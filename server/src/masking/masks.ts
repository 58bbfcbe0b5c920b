import { createHash } from "node:crypto";
import { once } from "../engine/base/collections";
import { CREDENTIAL_NAME, credentialsIn, PLAIN_WORD, type Span } from "./credentials";
import { inAnyEncoding } from "./encodings";
import { hide, matchesOf } from "./hide";

/**
 * Gives each credential of a conversation one stand-in, such as `REDACTED_3f9a1c07b2e4`, wherever it comes back. Only a
 * fingerprint of the value is kept. A stand-in is a plain word, so a command or an address keeps its meaning around it.
 */

/** Recognises a value without holding it. Case is ignored, as it is when a policy reads an argument. */
export interface Fingerprint {
  tag: string;
  length: number;
  /**
   * A short hash of the value's first characters. Only the places in a text that have the same hint are hashed in full.
   */
  hint: number;
  /** It may be an ordinary word, such as "postgres", so it is hidden only in a step that gives it as a credential. */
  isCommon?: boolean;
}

const STAND_IN = /REDACTED_([\da-f]{12})/gi;
const HINTED_LENGTH = 4;
const HINTS = 2 ** 12;
const COMMON = /^(?:.{1,5}|\d{1,7})$/s;
/**
 * Only this many credentials are learned, so that a file of keys cannot stall the hook. Others are hidden where they
 * are found.
 */
const MOST_LEARNED = 128;
const MOST_IN_ANY_ENCODING = 8;
const LONGEST_IN_ANY_ENCODING = 128;

export const hasStandIn = (text: string): boolean => text.search(STAND_IN) >= 0;

/** Changes each key, string and number of some data. `change` hears of the key that a value stands under. */
function mapTexts<Data>(data: Data, change: (text: string, key: string) => string): Data {
  const visit = (value: unknown, key: string): unknown => {
    if (typeof value === "string") return change(value, key);
    if (typeof value === "number") {
      const changed = change(String(value), key);
      return changed === String(value) ? value : changed;
    }
    if (Array.isArray(value)) return value.map((item) => visit(item, key));
    if (typeof value !== "object" || value === null) return value;
    const members = value as Record<string, unknown>;
    // A syntax node, such as a place in a policy, writes its own JSON and holds nothing of the call's.
    if (typeof members.toJSON === "function") return value;
    // Lists of variables and headers are often written as {name, value}.
    const nameOf = (name: string): string =>
      name === "value" && typeof members.name === "string" ? members.name : name;
    return Object.fromEntries(
      Object.entries(members).map(([name, inner]) => [change(name, ""), visit(inner, nameOf(name))]),
    );
  };
  return visit(data, "") as Data;
}

/** Finds a value in any encoding. Its pattern is slow to compile, so that waits for a text that looks encoded. */
function finderOfEncodings(value: string): (text: string) => Span[] {
  const pattern = once(() => inAnyEncoding(value));
  const shortestBase64 = Math.floor((value.length * 4) / 3) - 2;
  const escape = /\W/.test(value) ? /[%\\&+]/ : /%[3-7]|\\u|&#/;
  const signOfEncoding = new RegExp(`${escape.source}|[\\w+/%-]{${shortestBase64}}`);
  return (text) => (text.length > value.length && signOfEncoding.test(text) ? matchesOf(pattern(), text) : []);
}

export class Masks {
  /** The fingerprints that have been learned since this was constructed. */
  readonly added: Fingerprint[] = [];
  private readonly byTag = new Map<string, Fingerprint>();
  private readonly lengthsByHint = new Map<number, Set<number>>();
  /** The values that have been seen in clear, by their tags. */
  private readonly values = new Map<string, string>();
  /** The credentials that the last `learn` found marked as such, in lower case. */
  private readonly given = new Set<string>();
  private readonly encoded: ((text: string) => Span[])[] = [];
  private readonly found = new Map<string, { key: string; spans: Span[] }>();
  private readonly seed: number;

  /** To someone who lacks `salt`, a stand-in tells nothing of its value, however easy that would be to guess. */
  constructor(
    private readonly salt: string,
    known: readonly Fingerprint[] = [],
    private readonly environment: Record<string, string | undefined> = {},
  ) {
    this.seed = parseInt(this.tagOf("").slice(0, 7), 16) | 1;
    for (const fingerprint of known) this.index(fingerprint);
  }

  /** Takes note of the credentials in some data, so that they are hidden also where nothing marks them as such. */
  learn(data: unknown): void {
    this.given.clear();
    const inherited = Object.entries(this.environment).flatMap(([name, value = ""]) =>
      CREDENTIAL_NAME.test(name) && !isCommon(value) && credentialsIn(value, name).length > 0 ? value : [],
    );
    mapTexts(data, (text, key) => {
      const valueAt = ({ start, end }: Span): string => text.slice(start, end);
      for (const value of this.foundIn(text, key).map(valueAt)) {
        this.given.add(value.toLowerCase());
        this.note(value);
      }
      for (const value of this.recognise(text).map(valueAt)) this.note(value);
      for (const value of inherited) if (text.includes(value)) this.note(value);
      return text;
    });
  }

  /** A copy of what a user, an agent or a tool wrote, with stand-ins. It should have been learned first. */
  hideIn<Data>(data: Data): Data {
    return mapTexts(data, (text, key) => this.hidden(text, this.foundIn(text, key)));
  }

  /** Hides learned credentials in data that was derived from a call, but only in the members that `quotes` picks. */
  hideQuoted<Data>(data: Data, quotes: (key: string) => boolean): Data {
    if (this.byTag.size === 0) return data;
    const unlearned = (text: string): Span[] => (this.values.size < MOST_LEARNED ? [] : credentialsIn(text));
    return mapTexts(data, (text, key) =>
      quotes(key) ? this.hidden(text, [...this.cutShort(text), ...unlearned(text)]) : text,
    );
  }

  /** Puts learned values back in place of their stand-ins. Any other stand-in becomes a text that no call can match. */
  restore(text: string): string {
    return text.replace(STAND_IN, (_, tag: string) => this.values.get(tag) ?? this.tagOf(`unknown ${tag}`));
  }

  private foundIn(text: string, key: string): Span[] {
    const known = this.found.get(text);
    if (known?.key === key) return known.spans;
    const spans = credentialsIn(text, key);
    this.found.set(text, { key, spans });
    return spans;
  }

  private hidden(text: string, found: Span[]): string {
    const isWord = ({ start, end }: Span): boolean => !/\w/.test((text[start - 1] ?? "") + (text[end] ?? ""));
    const repeats = this.recognise(text).filter(
      (span) => !span.isCommon || (isWord(span) && this.given.has(text.slice(span.start, span.end).toLowerCase())),
    );
    const spans = [...found, ...repeats, ...this.encoded.flatMap((find) => find(text))];
    return spans.length === 0 ? text : hide(text, spans, (value) => `REDACTED_${this.tagOf(value)}`);
  }

  /** Finds the start of a credential that a message has cut short with an ellipsis, so that it is hidden too. */
  private cutShort(text: string): Span[] {
    return matchesOf(/\u2026/g, text).flatMap(({ start: end }) =>
      [...this.values.values()].flatMap((value) => {
        const before = text.slice(Math.max(end - value.length, 0), end).toLowerCase();
        for (let length = before.length; length >= HINTED_LENGTH; length--)
          if (value.toLowerCase().startsWith(before.slice(-length))) return { start: end - length, end };
        return [];
      }),
    );
  }

  private recognise(text: string): (Span & Pick<Fingerprint, "isCommon">)[] {
    const spans = [];
    for (let start = 0; this.byTag.size > 0 && start + HINTED_LENGTH <= text.length; start++) {
      const lengths = this.lengthsByHint.get(this.hintAt(text, start));
      if (!lengths) continue;
      for (const length of lengths) {
        const known = this.byTag.get(this.tagOf(text.slice(start, start + length)));
        if (known?.length === length) spans.push({ start, end: start + length, isCommon: known.isCommon });
      }
    }
    return spans;
  }

  private note(value: string): void {
    if (value.length < HINTED_LENGTH || this.values.size >= MOST_LEARNED) return;
    const tag = this.tagOf(value);
    if (this.values.has(tag)) return;
    this.values.set(tag, value);
    const fingerprint = {
      tag,
      length: value.length,
      hint: this.hintAt(value, 0),
      isCommon: isCommon(value) || undefined,
    };
    if (!this.byTag.has(tag)) this.added.push(this.index(fingerprint));
    if (!fingerprint.isCommon && this.encoded.length < MOST_IN_ANY_ENCODING && value.length <= LONGEST_IN_ANY_ENCODING)
      this.encoded.push(finderOfEncodings(value));
  }

  private index(fingerprint: Fingerprint): Fingerprint {
    const { tag, hint, length } = fingerprint;
    this.byTag.set(tag, fingerprint);
    this.lengthsByHint.set(hint, (this.lengthsByHint.get(hint) ?? new Set<number>()).add(length));
    return fingerprint;
  }

  private tagOf(value: string): string {
    return createHash("sha256").update(`${this.salt} ${value.toLowerCase()}`).digest("hex").slice(0, 12);
  }

  private hintAt(text: string, start: number): number {
    let hash = 0;
    // Setting the bit of 32 makes an ASCII letter lower case.
    for (let index = start; index < start + HINTED_LENGTH; index++)
      hash = Math.imul(hash + (text.charCodeAt(index) | 32), this.seed);
    return (hash >>> 16) % HINTS;
  }
}

function isCommon(value: string): boolean {
  return PLAIN_WORD.test(value) || COMMON.test(value);
}
