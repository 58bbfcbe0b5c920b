import type { Part } from "../../syntax/document/locate";
import type { Node } from "../../syntax/document/document";
import type { Fix } from "../../syntax/edit/operations";
import type { Tool } from "../definitions/tool";
import type { Limit } from "./limits";

/** A place where a tool breaks a client's limit. */
export interface Hit {
  at: Node;
  part?: Part;
  /** What is there, as a sentence without its full stop. */
  fact: string;
  advice: string;
  fix?: Fix | false;
}

export type Probe = (tool: Tool, limit: Limit) => Hit[];
