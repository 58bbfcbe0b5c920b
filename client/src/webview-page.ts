import { randomBytes } from "node:crypto";
import { Uri, type Webview } from "vscode";

/** Loads one of the bundles in dist/, and lets the webview load nothing else. */
export function showPage(webview: Webview, extensionUri: Uri, title: string, bundle: string): void {
  const dist = Uri.joinPath(extensionUri, "dist");
  webview.options = { enableScripts: true, localResourceRoots: [dist] };
  const nonce = randomBytes(16).toString("hex");
  const asset = (name: string): string => webview.asWebviewUri(Uri.joinPath(dist, name)).toString();
  webview.html = `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src ${webview.cspSource}; script-src 'nonce-${nonce}'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title>
<link rel="stylesheet" href="${asset(`${bundle}.css`)}">
</head>
<body><div id="root"></div><script nonce="${nonce}" src="${asset(`${bundle}.js`)}"></script></body>
</html>`;
}
