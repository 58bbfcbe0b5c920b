/** How to reach a server. */

export interface HttpEndpoint {
  transport: "http";
  url: string;
  headers: Record<string, string>;
  /** Needed if the authorization server has no dynamic client registration. */
  oauth?: { clientId?: string; callbackPort?: number };
}

export interface ProcessEndpoint {
  transport: "stdio";
  command: string;
  args: string[];
  env: Record<string, string>;
  cwd?: string;
}

export type Endpoint = HttpEndpoint | ProcessEndpoint;
