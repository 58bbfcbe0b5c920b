import { LSPErrorCodes, ResponseError } from "vscode-languageserver/node";
import { messageOf, visible } from "../engine/base/wording";
import { FlawedFile } from "../review/flawed-file";

/** Turns what a request throws into a sentence. A cause often starts with a file's name, which must keep its case, so `failure` starts the sentence. */
export async function failingAs<Result>(failure: string, work: () => Result): Promise<Awaited<Result>> {
  try {
    return await work();
  } catch (error) {
    const cause = error instanceof FlawedFile ? error.flaw : messageOf(error);
    throw new ResponseError(LSPErrorCodes.RequestFailed, visible(`${failure}: ${cause.replace(/[^.?]$/, "$&.")}`));
  }
}
