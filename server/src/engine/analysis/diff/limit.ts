import type { Node } from "../../syntax/document/document";
import type { Fact } from "./difference";

/** A numeric limit. A lower number is tighter, and no number is the loosest. */
export const limitOf = (at: Node): Fact => ({
  rank: typeof at.value === "number" ? -at.value : -Infinity,
  says: typeof at.value === "number" ? String(at.value) : "none",
  at,
});
