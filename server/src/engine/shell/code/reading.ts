/** What can be seen in a short program that a line holds, without running it. */
export interface Reading {
  reads: string[];
  writes: string[];
  /** Libraries whose effects are not known. */
  libraries: string[];
  /** The code's string literals. */
  texts: string[];
  /** The first piece of the code that could do more than read and write those files, as it is written. */
  risk?: string;
}

export const PLAIN: Reading = { reads: [], writes: [], libraries: [], texts: [] };

export function risky(risk: string | undefined): Reading {
  return { ...PLAIN, risk };
}

/** Sorts the modules that a program imports. A module within a plain or risky one is plain or risky too. */
export function sortModules(
  modules: readonly string[],
  { plainModules, riskyModules }: { plainModules: string[]; riskyModules: string[] },
): Pick<Reading, "libraries" | "risk"> {
  const isAmong = (names: string[], module: string): boolean =>
    names.some((name) => module === name || module.startsWith(`${name}.`) || module.startsWith(`${name}/`));
  const others = modules.filter((module) => !isAmong(plainModules, module));
  return { libraries: others, risk: others.find((module) => isAmong(riskyModules, module)) };
}
