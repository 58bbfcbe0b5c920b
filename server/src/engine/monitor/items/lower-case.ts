/**
 * The one way to lower-case values and the globs over them. `toLowerCase` alone writes a Greek sigma differently at
 * the end of a word, so `ΑΣ*` would no longer match `ΑΣΑ`.
 */
export function lowerCase(text: string): string {
  return text.toLowerCase().replaceAll("ς", "σ");
}
