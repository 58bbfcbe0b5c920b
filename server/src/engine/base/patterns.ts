/** Returns a pattern that matches wherever one of its parts does. The parts' own flags are dropped. */
export function anyPattern(parts: readonly RegExp[], flags = ""): RegExp {
  return new RegExp(parts.map(({ source }) => source).join("|"), flags);
}

/**
 * A template tag that builds a pattern from named parts, as in pattern("i")`^${VERB} the ${NOUN}`. Each part is
 * grouped, so an alternative in it cannot swallow its neighbours.
 */
export function pattern(flags = ""): (text: TemplateStringsArray, ...parts: RegExp[]) => RegExp {
  return (text, ...parts) => new RegExp(String.raw(text, ...parts.map(({ source }) => `(?:${source})`)), flags);
}
