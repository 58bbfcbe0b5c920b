import { type DraftOptions, draftText } from "../engine/analysis/draft/draft";
import { describeUnread, mayHideTools } from "../engine/base/unread";
import { visible } from "../engine/base/wording";
import { pathFrom } from "../workspace/paths";
import type { Servers } from "./servers";

/**
 * A first policy, for saving in `base`. Its first lines say which tools could not be read, because a message would be
 * gone when someone reviews it.
 */
export function draftFor({ servers, unread }: Servers, base: string, options: DraftOptions): string {
  const causes = unread.filter(mayHideTools).map((part) => describeUnread(part, (path) => pathFrom(base, path)));
  const warning = [
    "# This draft is incomplete, because some tools could not be read:",
    ...causes.map((cause) => `#   ${visible(cause)}.`),
    "#",
  ];
  return [...(causes.length > 0 ? warning : []), draftText(servers, options)].join("\n");
}
