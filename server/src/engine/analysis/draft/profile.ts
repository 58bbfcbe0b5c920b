import type { Json, JsonObject } from "../../base/json";
import type { Tool } from "../../mcp/definitions/tool";

/** What a tool is taken to do, before anyone has reviewed it. */
export interface Profile {
  /** The fields of its policy entry. Without `sends`, the audience is unknown. */
  entry: {
    arguments?: JsonObject;
    returns?: JsonObject;
    sends?: Json;
    carries?: string;
    privileged: false | "ask";
    unless_vouched?: JsonObject;
  };
  trusted: boolean;
  /** Whether its result holds content, and not only an acknowledgement. */
  answers: boolean;
  /** What holds for every tool with this entry. */
  reason: string;
  /** What in this definition the guess rests on, as a clause. Absent if it is no guess. */
  evidence?: string;
  /** The roles that are shown clearly enough to doubt a policy that says otherwise. */
  evident: Role[];
  /** Lower for the tools that make the best examples. */
  rank: number;
}

export type Role = "input" | "read" | "sink";

/** One server to review. `manifest` is how a policy would name its file. */
export interface ServerTools {
  name: string;
  tools: readonly Tool[];
  manifest?: string;
  /** The names that hosts give the server, where those are not valid in a ref. */
  aliases?: string[];
}
