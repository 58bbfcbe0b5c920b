import kinds from "../../knowledge/stranger-kinds.json";
import type { KindOfData } from "./restricted-kinds";

/** Text that people outside the user's control can write, such as the issues of a public repository. */
export interface StrangerKind extends KindOfData {
  /** Who can write it, as the end of a sentence that goes "…, which". */
  writers: string;
  /** True if only a container's members can write it while the container is private. */
  only_if_public?: boolean;
}

export const STRANGER_KINDS = kinds as StrangerKind[];

export const describeStrangers = ({ name, writers }: StrangerKind): string => `${name}, which ${writers}`;
