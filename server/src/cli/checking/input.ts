/** A file that a command was given. */
export interface Input {
  path: string;
  /** False if it was only found in a folder. */
  named: boolean;
  /** Where it was looked for. */
  folder: string;
}
