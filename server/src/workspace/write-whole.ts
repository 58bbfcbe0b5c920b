import { writeFileSync } from "node:fs";
import writeFileAtomic from "write-file-atomic";

export interface WholeFile {
  path: string;
  content: string | Uint8Array;
  mode?: number;
  fsync?: boolean;
}

/** Replaces the files in their order, once all of their new contents are on the disk. A full disk changes none. */
export function writeTogether(files: readonly WholeFile[]): void {
  const last = files.at(-1);
  if (!last) return;
  const { path, content, ...options } = last;
  writeFileAtomic.sync(path, "", {
    ...options,
    tmpfileCreated(temporary) {
      // The library would not notice a write that a full disk cuts short, so Node writes its temporary file.
      writeFileSync(temporary, content);
      writeTogether(files.slice(0, -1));
    },
  });
}
