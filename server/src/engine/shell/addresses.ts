import type { Value } from "./value";

export const URL_START = /^[a-z][a-z\d+.-]*:\/\//i;
/** `user@host:path`, as scp and git write it. */
const SSH_PLACE = /^(?:[^@/:]+@)?(?<host>[^@/:]{2,}):(?<path>(?!\/\/).*)$/s;

export function isRemotePlace({ text }: Value): boolean {
  return URL_START.test(text) || SSH_PLACE.test(text);
}

/** Rewrites an ssh place or another scheme's URL as a web address, since policies can read only those. */
export function asUrl(text: string): string {
  const { host, path = "" } = SSH_PLACE.exec(text)?.groups ?? {};
  if (host !== undefined && !/^\d+(\/|\?|$)/.test(path)) return `https://${host}/${path.replace(/^\//, "")}`;
  return /^https?:/i.test(text) ? text : text.replace(URL_START, "").replace(/^[^@/]*@/, "");
}
