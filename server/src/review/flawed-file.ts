/** A file cannot be used because of a finding. The message sends the user to `check`; an editor lists the finding itself, and shows only `flaw`. */
export class FlawedFile extends Error {
  constructor(readonly flaw: string) {
    super(`${flaw}. \`labelwright check\` says more`);
  }
}
