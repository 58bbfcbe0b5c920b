import { lowerCase } from "./items/lower-case";

/**
 * What differs between the versions of the policy format. Compilation picks one, and other code asks only for the trait
 * that it needs.
 */
export interface Dialect {
  /** The marker that selects it, for messages. */
  name: string;
  /** Values, resources and readers are lower-cased before they are compared. */
  ignoresCase: boolean;
  /**
   * An argument is a list of items with a kind, a pointer can stand for its name, and `*` in a pointer is each member
   * of a list. Otherwise an argument is one value.
   */
  readsItems: boolean;
  /** A `*` in a list of readers stands for any text. */
  hasReaderWildcards: boolean;
  /** `declassify: trusted_context` also lets out the sources that have no known reader. */
  declassifiesAll: boolean;
  /** `host://` names a host's own tool, and a call can be judged by the files that it touches. The guard needs this. */
  knowsHost: boolean;
  /** An entry can have `privileged: ask`, `unless_vouched` and `carries`, and the policy can extend a preset. */
  hasSafeguards: boolean;
}

export const DIALECTS: Record<1 | 2, Dialect> = {
  1: {
    name: "policy/v1",
    ignoresCase: false,
    readsItems: false,
    hasReaderWildcards: false,
    declassifiesAll: true,
    knowsHost: false,
    hasSafeguards: false,
  },
  2: {
    name: "policy/v2",
    ignoresCase: true,
    readsItems: true,
    hasReaderWildcards: true,
    declassifiesAll: false,
    knowsHost: true,
    hasSafeguards: true,
  },
};

/** A value, resource or reader as the policy compares it. */
export function inCaseOf({ ignoresCase }: Dialect, text: string): string {
  return ignoresCase ? lowerCase(text) : text;
}

/** The characters that such a text can hold, as a glob for one character. */
export function alphabetOf({ ignoresCase }: Dialect): string {
  return ignoresCase ? "[!A-Z]" : "?";
}

/** The guard's state and `labelwright.compiled/1` store the number of a policy's version in place of its dialect. */
export type Stored<Policy> = Omit<Policy, "dialect"> & { version: 1 | 2 };

export function toStored<Policy extends { dialect: Dialect }>({ dialect, ...rest }: Policy): Stored<Policy> {
  return { ...rest, version: dialect.name === DIALECTS[1].name ? 1 : 2 };
}

export function fromStored<Rest>({
  version,
  ...rest
}: Rest & { version: 1 | 2 }): Omit<Rest, "version"> & { dialect: Dialect } {
  return { ...(rest as Rest), dialect: DIALECTS[version] };
}
