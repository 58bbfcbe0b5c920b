/**
 * A word that completion inserts at the cursor before parsing. Half-typed text rarely parses as it is meant, but with this
 * in place it does.
 */
export const BLANK = "blankatcursor";
