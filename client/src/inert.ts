/** A notification turns `[text](command:…)` into a link, and its text may be a server's or a file's. */
export function inert(text: string): string {
  return text.replaceAll("](", "] (");
}
