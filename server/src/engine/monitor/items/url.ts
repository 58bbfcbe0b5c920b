import type { Item } from "./item";
import { lowerCase } from "./lower-case";

/**
 * Encoding an international host name takes time that grows with the square of its length, and no real one is this
 * long.
 */
const HUGE_HOST = /^[^:]*:\/*[^/?#]{2000}/;
const PLAIN_HOST = /^([\w.-]+|\[.+\])$/;

function parseUrl(text: string): URL | undefined {
  try {
    return new URL(text);
  } catch {
    return undefined;
  }
}

export function urlItem(value: string): Item {
  // Parsers disagree about these characters, so the server might reach another host than the one found here.
  if (value.includes("\\")) return { unclear: "it holds a backslash" };
  if (/[\s\p{Cc}]/u.test(value)) return { unclear: "it holds white space or a control character" };
  const written = value.includes("://") ? value : `https://${value}`;
  if (HUGE_HOST.test(written)) return { unclear: "its host is too long" };
  const url = parseUrl(written);
  if (!url) return { unclear: "it does not parse as a URL" };
  if (url.protocol !== "http:" && url.protocol !== "https:") return { unclear: "it is not an http or https URL" };
  if (url.username !== "" || url.password !== "") return { unclear: "it has a user or password" };
  // Node's older parser ends a host at such a sign, so that `evil.example;.corp.example` reaches `evil.example`.
  if (!PLAIN_HOST.test(url.hostname)) return { unclear: "its host holds a sign that no host name has" };
  return { name: url.hostname.replace(/\.$/, ""), text: lowerCase(value).replace(/^https?:\/\/|\/$/g, "") };
}
