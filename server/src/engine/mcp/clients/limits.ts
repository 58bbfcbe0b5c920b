import { series } from "../../base/wording";
import knowledge from "../../knowledge/clients.json";

/** A row of clients.json. */
export interface Limit {
  clients: string[];
  probe: string;
  most?: number;
  pattern?: string;
  keywords?: string[];
  /** Keywords that are not in `keywords` and are still not reported, because the clients drop them or another limit reports them. */
  tolerated?: string[];
  /** The first MCP revision under which those clients accept it. */
  until?: string;
  /** What happens in those clients, as a clause. */
  effect: string;
  /** The limit affects so many users that it is reported, as an info, even when no client is chosen. */
  common?: boolean;
  /** It breaks nothing, so it is an info even when the client is chosen. */
  harmless?: boolean;
  /** Servers in these families of languages are built on an SDK with this limit, so their code gets a warning whichever clients are chosen. */
  languages?: string[];
  /** Who has the limit, in words, if that is more than `clients`. */
  where?: string;
  source: string;
  date: string;
}

export const CLIENT_NAMES: Record<string, string> = knowledge.clients;
export const LIMITS: readonly Limit[] = knowledge.limits;

export function effectOf({ effect, until }: Limit): string {
  return until ? `${effect} under revisions before ${until}` : effect;
}

export function describeLimit(limit: Limit, chosen: readonly string[]): string {
  const { clients, source, date } = limit;
  const affected = clients.filter((client) => chosen.includes(client));
  const names = (affected.length > 0 ? affected : clients).map((client) => CLIENT_NAMES[client] ?? client);
  return `In ${limit.where ?? series(names)}, ${effectOf(limit)} (${source.split(";")[0]}, ${date}).`;
}
