import type { Contents } from "../../formats/files/contents";
import type { Finding } from "./finding";

/** What a server was really sent, or really answered, within a session that says `recorded: true`. */
const RECORDED_PART_OF_STEP = /^\/steps\/\d+\/(arguments|result)(\/|$)/;

/** Whether a finding lies in what really happened. A single saved answer to `tools/list` is a manifest, which people edit. */
export function isInRecording({ traffic, document, sessions }: Contents, { rootIndex, pointer }: Finding): boolean {
  if (document.lifted) return false;
  if (traffic.requests.length > 0 || traffic.messages > 1) return true;
  const session = sessions.find((node) => node.rootIndex === rootIndex);
  return session?.get("recorded").value === true && RECORDED_PART_OF_STEP.test(pointer);
}

/** Makes every fix within a recording unsafe. Mending the recording would hide the server's mistake and leave the server as it is. */
export function withEvidenceKept(contents: Contents, findings: Finding[]): Finding[] {
  if (contents.traffic.messages + contents.traffic.requests.length + contents.sessions.length === 0) return findings;
  return findings.map((finding) =>
    finding.fixes.length > 0 && isInRecording(contents, finding)
      ? { ...finding, fixes: finding.fixes.map((fix) => ({ ...fix, safe: false })) }
      : finding,
  );
}
