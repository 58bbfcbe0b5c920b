import type { CompletionParams } from "vscode-languageserver/node";
import { codeLenses, inlayHints } from "./annotations";
import { codeActions } from "./code-actions";
import { completions } from "./completion";
import { definitions, hoverAt, implementations } from "./navigation";
import { PREVIEW_REQUEST, type PreviewParams, WHAT_IF_TEXT_REQUEST } from "./protocol";
import { prepareRename } from "./rename";
import type { Services } from "./services";
import { previewOf, whatIfText } from "./sessions";
import { symbols } from "./symbols";

type Register = <Params>(method: string, answer: (params: Params) => unknown) => void;

/** The requests about one file. None changes anything, so the typing thread may begin one and then pass it on. */
export function forEachFileRequest(services: Services, register: Register): void {
  register("textDocument/codeAction", services.aboutAnyFile(codeActions));
  register("textDocument/codeLens", services.aboutAnyFile(codeLenses));
  register("textDocument/completion", (params: CompletionParams) => completions(params, services));
  register("textDocument/definition", services.aboutDataFile(definitions));
  register("textDocument/documentSymbol", services.aboutDataFile(symbols));
  register("textDocument/hover", services.aboutAnyFile(hoverAt));
  register("textDocument/implementation", services.aboutDataFile(implementations));
  register("textDocument/inlayHint", services.aboutDataFile(inlayHints));
  register("textDocument/prepareRename", services.aboutDataFile(prepareRename));
  register(PREVIEW_REQUEST, (params: PreviewParams) => previewOf(params, services));
  register(WHAT_IF_TEXT_REQUEST, (params: PreviewParams) => whatIfText(params, services));
}
