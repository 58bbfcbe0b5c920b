import type { OtherKind } from "../recognition/registry";
import type { OwnFormat } from "./marker";

/** What a file is, as far as checking it goes. */
export type Kind = OwnFormat | "tools" | "result" | "labels" | "record" | OtherKind | "source";
