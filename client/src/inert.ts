import { window } from "vscode";
import { messageOf } from "../../server/src/engine/base/wording";

/** Disarms `[text](command:…)`, which a notification would turn into a link. Servers and files supply such text. */
export function inert(text: string): string {
  return text.replaceAll("](", "] (");
}

/** Disarms `$(name)`, which a label or a list would draw as an icon. */
export function withoutIcons(text: string): string {
  return text.replaceAll("$(", "\\$(");
}

export function showFailure(error: unknown): void {
  void window.showErrorMessage(inert(messageOf(error)));
}
