import { nameOfPlace, type Place } from "./place";
import { visible } from "./wording";

/** Text that shows as written: no link, image, emphasis or HTML can come of it. */
export function plain(text: string): string {
  return visible(text.replace(/\s+/g, " "))
    .replace(/[\\`*_{}[\]<>()#+!|~&$:@]/g, "\\$&")
    .replace(/\bwww\./gi, "www\\.");
}

export function code(text: string): string {
  const longest = Math.max(0, ...(text.match(/`+/g) ?? []).map((run) => run.length));
  const fence = "`".repeat(longest + 1);
  const padding = longest > 0 ? " " : "";
  return fence + padding + visible(text) + padding + fence;
}

export function place(at: Place): string {
  return plain(nameOfPlace(at));
}

export function paragraphs(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join("\n\n");
}

const MOST_LISTED = 15;
const LONGEST_EXCERPT = 300;

export function bullets(names: readonly string[]): string {
  const more = names.length > MOST_LISTED ? [`- and ${names.length - MOST_LISTED} more`] : [];
  return [...names.slice(0, MOST_LISTED).map((name) => `- ${code(name)}`), ...more].join("\n");
}

export function excerpt(text: string): string {
  return plain(text.length > LONGEST_EXCERPT ? `${text.slice(0, LONGEST_EXCERPT)}…` : text);
}

const MARKUP = /\\([^\sA-Za-z\d])|(`+)(.+?)\2(?!`)|\*+|^[|-]{3,}\n+|^\| | \|$/gm;

/** Turns Markdown that this file's functions wrote into plain text, for a client that cannot show Markdown. */
export function withoutMarkup(markdown: string): string {
  return markdown.replace(MARKUP, (_, escaped?: string, fence?: string, literal: string = "") =>
    fence && fence.length > 1 ? literal.slice(1, -1) : (escaped ?? literal),
  );
}
