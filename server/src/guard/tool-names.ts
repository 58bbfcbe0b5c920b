import { unique } from "../engine/base/collections";
import { asServerName, toRef } from "../engine/monitor/tool-ref";
import type { Naming } from "./hosts/host";

/** A server that a policy names, under `servers` or in a `match`. */
export interface KnownServer {
  name: string;
  aliases: string[];
  /** Those in its manifests, and those that the policy names. */
  tools: string[];
}

/** The ref of a tool whose real names are known. */
export function exactRef({ server, tool }: { server: string; tool: string }, servers: KnownServer[]): string[] {
  const named = servers.filter(({ name }) => name === server);
  const fitting = named.length > 0 ? named : servers.filter(({ aliases }) => aliases.includes(server));
  return fitting.length > 0 ? fitting.map(({ name }) => toRef(name, tool)) : [toRef(asServerName(server), tool)];
}

/** The ways in which a host may start the name of one of a server's tools. */
function startsOf(server: KnownServer, servers: KnownServer[], naming: Naming): string[] {
  const spelt = naming.server(server.name);
  const alike = servers.filter(({ name }) => naming.server(name) === spelt);
  const toldApart = [server.name, ...server.aliases].flatMap((name) => naming.onClash?.(name, alike.length) ?? []);
  const aliases = server.aliases.flatMap((alias) => [alias, naming.server(alias)]);
  return unique([spelt, ...toldApart, ...aliases]).map((name) => naming.prefix + name + naming.separator);
}

/** The refs that a host's name may stand for. Tools that the policy knows win over unknown ones of a known server. */
function fitting(name: string, servers: KnownServer[], naming: Naming): string[] {
  const candidates = servers.flatMap((server) => startsOf(server, servers, naming).map((start) => ({ server, start })));
  const known = candidates.flatMap(({ server, start }) =>
    server.tools
      .filter((tool) => {
        const whole = start + naming.tool(tool);
        if (name === start + tool || name === whole) return true;
        return [server.name, ...server.aliases].some((real) =>
          naming.isShortFor?.(name, { server: real, tool, whole }),
        );
      })
      .map((tool) => toRef(server.name, tool)),
  );
  if (known.length > 0) return unique(known);
  return unique(
    candidates
      .filter(({ start }) => name.startsWith(start) && name !== start)
      .map(({ server, start }) => toRef(server.name, name.slice(start.length))),
  );
}

/** Every ref that a host's name for an MCP tool may stand for. There is always one. */
export function refsOf(name: string, servers: KnownServer[], naming: Naming): string[] {
  const rest = name.slice(naming.prefix.length);
  const unqualified = naming.qualifier ? naming.prefix + rest.replace(naming.qualifier, "") : name;
  for (const spelling of unique([name, unqualified])) {
    const refs = fitting(spelling, servers, naming);
    if (refs.length > 0) return refs;
  }
  const first = naming.unknownServer?.exec(rest)?.[0] ?? rest.split(naming.separator, 1)[0] ?? "";
  const server = asServerName(first);
  // The guessed server may happen to have a known server's name. It must not get that server's entries, so it is
  // renamed.
  const isTaken = servers.some((known) => known.name === server);
  return [toRef(isTaken ? `unlisted-${server}` : server, rest.slice(first.length + naming.separator.length) || name)];
}
