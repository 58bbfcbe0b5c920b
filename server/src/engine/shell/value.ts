import { unique } from "../base/collections";
import { escapeGlob } from "../base/glob";
import { ANYTHING, type FileSet } from "./action";

/** Where some data came from. */
export interface Origin {
  files: readonly string[];
  isDownloaded?: boolean;
  /** The variable that held it, if its name says that it is a secret. */
  secret?: string;
}

/** One word, after the shell has expanded it. */
export interface Value {
  /** A part that is not known stands as it was written, such as `$1`. */
  text: string;
  isKnown: boolean;
  /**
   * The value is unknown in a way that could make it an option: it may start with a dash, or split into several words.
   */
  mayBeOption?: boolean;
  /** Present if it stands for the names of files. */
  pattern?: { glob: string; of: NonNullable<FileSet["pattern"]>; skips?: FileSet["skips"] };
  /** For `<(command)`: what reading it gives. */
  contents?: Output;
  origin: Origin;
}

/** What a command prints. */
export interface Output {
  /** Absent if it is not known. */
  values?: readonly Value[];
  origin: Origin;
}

export const NOWHERE: Origin = { files: [] };
export const SILENCE: Output = { values: [], origin: NOWHERE };

export function literal(text: string, origin = NOWHERE): Value {
  return { text, isKnown: true, origin };
}

export function unknown(written: string, origin = NOWHERE): Value {
  return { text: written, isKnown: false, mayBeOption: true, origin };
}

/** A number, a hash or the like: its text is not known, but it can be neither an option nor another file's name. */
export const SOME_WORD = literal(ANYTHING);

/** Whether a value is a file's name or a harmless word. A filter such as `head` turns a list of these into another. */
export function isName({ pattern, text }: Value): boolean {
  return pattern !== undefined || text === ANYTHING;
}

export function printing(...values: Value[]): Output {
  return { values, origin: joinOrigins(values) };
}

export function joinOrigins(holders: readonly { origin: Origin }[]): Origin {
  const origins = holders.map(({ origin }) => origin).filter((origin) => origin !== NOWHERE);
  if (origins.length < 2) return origins[0] ?? NOWHERE;
  return {
    files: unique(origins.flatMap(({ files }) => files)),
    isDownloaded: origins.some(({ isDownloaded }) => isDownloaded),
    secret: origins.find(({ secret }) => secret)?.secret,
  };
}

export function joinOutputs(outputs: readonly Output[]): Output {
  const isKnown = outputs.every(({ values }) => values);
  return { values: isKnown ? outputs.flatMap(({ values }) => values ?? []) : undefined, origin: joinOrigins(outputs) };
}

export function concat(parts: readonly Value[]): Value {
  if (parts.length === 1 && parts[0]) return parts[0];
  const patterns = parts.flatMap(({ pattern }) => pattern ?? []);
  const widest = patterns.find(({ of }) => of === "program") ?? patterns[0];
  return {
    text: parts.map(({ text }) => text).join(""),
    isKnown: parts.every(({ isKnown }) => isKnown),
    mayBeOption: parts.find(({ text }) => text !== "")?.mayBeOption,
    pattern: widest && {
      ...widest,
      glob: parts.map(({ pattern, text }) => pattern?.glob ?? escapeGlob(text)).join(""),
    },
    origin: joinOrigins(parts),
  };
}

export function joined(values: readonly Value[], separator: string): Value {
  return concat(values.flatMap((value, index) => (index === 0 ? value : [literal(separator), value])));
}

/** The same value with its text changed. A pattern's glob changes in the same way. */
export function edited(value: Value, change: (text: string) => string): Value {
  const { text, pattern } = value;
  return { ...value, text: change(text), pattern: pattern && { ...pattern, glob: change(pattern.glob) } };
}

/** The whole of an output as one text, if it is known and is no list of files. */
export function textOf({ values }: Output): string | undefined {
  return values?.every(({ isKnown, pattern }) => isKnown && !pattern) ? joined(values, "\n").text : undefined;
}

/** The words of a value, as the shell splits it outside quotes. A wildcard in it then names files. */
export function splitWords(value: Value): Value[] {
  if (!value.isKnown) return [{ ...value, mayBeOption: true }];
  if (value.pattern) return [value];
  return value.text.split(/[ \t\n]+/).map((text) => ({
    ...literal(text, value.origin),
    ...(/[*?]|\[.+\]/.test(text) && { pattern: { glob: text, of: "shell" as const } }),
  }));
}
