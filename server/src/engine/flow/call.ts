import type { Node } from "../document/node";
import type { Files } from "../files";
import type { Json } from "../json";
import type { Policy, Target } from "./policy";
import type { Readers } from "./readers";

/** One call, and all that deciding and labelling it may look at. */
export interface Call {
  /** Its place in `steps`, from 1. */
  step: number;
  target: Target;
  args: Json | undefined;
  /** May be absent. */
  result: Node;
  policy: Policy;
  readers: Readers;
  files: Files;
}
