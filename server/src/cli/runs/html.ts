import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { buildPreview } from "../../engine/preview/build";
import type { Run } from "./json";

const hashOf = (source: string): string => `'sha256-${createHash("sha256").update(source).digest("base64")}'`;

/** One file that needs nothing else, and can load nothing else. Users' text is in it only as JSON data. */
export function runsAsHtml(runs: Run[]): string {
  const [script = "", style = ""] = ["standalone.js", "standalone.css"].map((name) =>
    readFileSync(join(__dirname, name), "utf8"),
  );
  const previews = runs.map(({ session, trace }) => {
    const preview = buildPreview(session, trace);
    // The page is for sharing, and where the files were is nobody else's business.
    return { ...preview, links: preview.links.map((link) => ({ ...link, path: "" })) };
  });
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src ${hashOf(style)}; script-src ${hashOf(script)}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Labelwright flow</title>
<style>${style}</style>
</head>
<body>
<div id="root"></div>
<noscript>This page draws itself with a script, which loads nothing from elsewhere.</noscript>
<script type="application/json" id="previews">${JSON.stringify(previews).replaceAll("<", "\\u003c")}</script>
<script>${script}</script>
</body>
</html>`;
}
