import type { Json } from "./json";

const LONGEST_QUOTE = 80;

/** Spells out control and formatting characters, so that users' text can neither hide in a message nor steer a terminal. */
export function visible(text: string): string {
  if (!/[^ -~]/.test(text)) return text;
  return text.replace(/[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}]/gu, (character) => {
    const hex = (character.codePointAt(0) ?? 0).toString(16).padStart(4, "0");
    return hex.length > 4 ? `\\u{${hex}}` : `\\u${hex}`;
  });
}

/** A user's value, as it appears in a message. */
export function quote(value: Json | undefined): string {
  const text = typeof value === "number" ? String(value) : JSON.stringify(value ?? null);
  if (text.length <= LONGEST_QUOTE) return visible(text);
  return `${visible(text.slice(0, LONGEST_QUOTE - 1))}…${typeof value === "string" ? '"' : ""}`;
}

/** "a, b and c", cut short after `most` items. */
export function series(items: readonly string[], conjunction: "and" | "or" = "and", most = 8): string {
  const shown = items.length > most + 1 ? [...items.slice(0, most), `${items.length - most} more`] : items;
  return shown.length < 2 ? shown.join("") : `${shown.slice(0, -1).join(", ")} ${conjunction} ${shown.at(-1)}`;
}

export function choices(values: readonly Json[]): string {
  return series(values.map(quote), "or", 12);
}

export function count(amount: number, noun: string, plural = `${noun}s`): string {
  return `${amount} ${amount === 1 ? noun : plural}`;
}

export function capitalize(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function didYouMean(suggestion: string | undefined, otherwise: string): string {
  return suggestion === undefined ? otherwise : `Did you mean ${quote(suggestion)}?`;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** A line of a file as it is printed. A tab becomes two spaces, and is not shown as an escape. */
export function visibleCode(line: string): string {
  return visible(line.replaceAll("\t", "  "));
}
