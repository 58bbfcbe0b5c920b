import { isUnder } from "../shell/paths";

/** What the monitor remembers of a conversation, besides its label. */
export interface Memory {
  /** The outside texts that have been read, each by its action and target. */
  outsideTexts: string[];
  /** The latest outside text that had not been read before, as in "github.com in step 4". */
  latestOutside?: string;
  /** What `latestOutside` was when a file was last changed. */
  editedAfter?: string;
  /** The files and folders that came from a site. */
  downloads: string[];
  /** One digest for each thing that the user has said yes to. */
  answers: string[];
}

/** One way in which a call that runs changes the memory. */
export type Mark =
  { is: "outside text"; key: string; name: string } | { is: "edit" } | { is: "download"; path: string };

export const NO_MEMORY: Memory = { outsideTexts: [], downloads: [], answers: [] };

/** Older texts and answers are forgotten, which is safe: at worst the user is asked again. */
const MOST_KEPT = 512;

export function withMarks(memory: Memory, marks: readonly Mark[], step: number): Memory {
  return marks.reduce((current: Memory, mark): Memory => {
    const { outsideTexts, latestOutside, downloads } = current;
    if (mark.is === "edit") return { ...current, editedAfter: latestOutside };
    if (mark.is === "download")
      return downloads.includes(mark.path) ? current : { ...current, downloads: [...downloads, mark.path] };
    if (outsideTexts.includes(mark.key)) return current;
    return {
      ...current,
      outsideTexts: [...outsideTexts, mark.key].slice(-MOST_KEPT),
      latestOutside: `${mark.name} in step ${step}`,
    };
  }, memory);
}

export function withAnswers(memory: Memory, answers: readonly string[]): Memory {
  return answers.length === 0
    ? memory
    : { ...memory, answers: [...new Set([...memory.answers, ...answers])].slice(-MOST_KEPT) };
}

export function isDownloaded({ downloads }: Memory, path: string | undefined): boolean {
  return path !== undefined && downloads.some((download) => isUnder(download, path));
}
