import { buildPreview } from "../../engine/preview/build";
import { htmlPage, withoutPaths } from "../html-page";
import type { Run } from "./json";

export function runsAsHtml(runs: Run[]): string {
  return htmlPage(
    "Labelwright flow",
    "standalone",
    runs.map(({ session, trace }) => withoutPaths(buildPreview(session, trace))),
  );
}
