import type { Endpoint } from "./endpoint";

const SECRET_NAME = /token|key|secret|passw|auth|credential/i;
/** Shorter values are flags and port numbers, and would match ordinary text. */
const SHORTEST = 6;
/** A setting such as "production", which a tool's name may well hold. */
const PLAIN_WORD = /^[a-z]{0,11}$/i;

/** What must not be written anywhere: what the server was given, and what it may have inherited. */
export function secretsOf(endpoint: Endpoint): string[] {
  const inherited = Object.entries(process.env).flatMap(([name, value = ""]) =>
    SECRET_NAME.test(name) && !PLAIN_WORD.test(value) ? [value] : (/:\/\/[^/:]*:([^@/]+)@/.exec(value)?.[1] ?? []),
  );
  if ("command" in endpoint)
    return [
      ...Object.entries(endpoint.env).flatMap(([name, value]) =>
        SECRET_NAME.test(name) || !PLAIN_WORD.test(value) ? [value] : [],
      ),
      ...inherited,
    ];
  const url = URL.canParse(endpoint.url) ? new URL(endpoint.url) : undefined;
  // A header's credential can be echoed without its scheme.
  const headers = Object.values(endpoint.headers).flatMap((value) => [value, value.replace(/^\w+ +/, "")]);
  return [...headers, url?.password ?? "", ...(url?.searchParams.values() ?? [])];
}

export function redact(text: string, secrets: readonly string[]): string {
  return secrets
    .filter(({ length }) => length >= SHORTEST)
    .flatMap((secret) => [secret, JSON.stringify(secret).slice(1, -1)])
    .sort((a, b) => b.length - a.length)
    .reduce((rest, secret) => rest.replaceAll(secret, "[redacted]"), text);
}
