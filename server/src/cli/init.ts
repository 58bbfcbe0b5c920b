import { dirname, resolve } from "node:path";
import { mayHideTools } from "../engine/base/unread";
import { series } from "../engine/base/wording";
import { draftFor } from "../review/draft";
import { serversIn } from "../review/servers";
import { writeDraft } from "../workspace/writer";
import { openWorkspace } from "./inputs";
import { conclude, NEEDS_SOUND_INPUT } from "./output/coverage";
import { complain, type Exit, print } from "./output/terminal";

export async function runInit(
  manifests: string[],
  { out, hostTools = false }: { out?: string; hostTools?: boolean },
): Promise<Exit> {
  if (manifests.length === 0 && !hostTools) throw new Error("name a manifest, or give --host-tools");
  const base = out === undefined ? process.cwd() : dirname(resolve(out));
  const workspace = openWorkspace([base]);
  const found = await workspace.withGrammars(() =>
    serversIn(
      workspace,
      manifests.map((path) => resolve(path)),
      base,
    ),
  );
  const { servers } = found;
  const text = draftFor(found, base, { hostTools });
  if (out === undefined) print(text);
  else {
    writeDraft(out, text);
    const covered = [...servers.map(({ name }) => name), ...(hostTools ? ["the host's own tools"] : [])];
    complain(
      `wrote ${out}, for ${series(covered)}. Decide what its first lines ask, then run \`labelwright flows ${out}\``,
    );
  }
  return conclude({ unread: found.unread.filter(mayHideTools) }, NEEDS_SOUND_INPUT);
}
