import type { AllowAnswer, AllowParams } from "../../server/src/lsp/allow-protocol";

export type AllowQuestion = Pick<AllowParams, "step" | "agreed">;

/** A question from the webview. Its reply has the same `ticket`, by which the two are matched. */
export type AllowMessage = { type: "allow"; ticket: number } & AllowQuestion;

export interface AllowReply {
  type: "allow";
  ticket: number;
  answer: AllowAnswer;
}
