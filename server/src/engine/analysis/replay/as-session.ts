import { unique } from "../../base/collections";
import type { Json, JsonObject } from "../../base/json";
import { loadSession, type Session } from "../../formats/session";
import { isRounded } from "../../monitor/items/plain";
import { Document, type Node } from "../../syntax/document/document";
import { sourceOf } from "../../syntax/document/locate";
import { applyToValue, set } from "../../syntax/edit/operations";
import { asYaml } from "../../syntax/edit/yaml-text";
import { expectationFor } from "../simulation/expectation";
import { simulate } from "../simulation/simulate";

/** A node's value, with each integer that parsing rounded restored from the digits in the file. */
function withExactDigits(node: Node): unknown {
  if (node.isList) return node.items().map(withExactDigits);
  if (node.object) return Object.fromEntries(node.keys.map((key) => [key, withExactDigits(node.get(key))]));
  // Some transcripts keep a whole message in one string, so the text in a number's place can hold other numbers too.
  const literals = isRounded(node.value) ? sourceOf(node).match(/-?\d{16,}/g) : undefined;
  const digits = literals?.find((literal) => Number(literal) === node.value);
  return digits === undefined ? node.value : BigInt(digits);
}

/** Writes a replay as a session that expects today's decisions. `pathTo` makes paths relative to the new file. */
export function replayAsSession(
  session: Session,
  path: string,
  pathTo: (file: string) => string,
  resolve: (from: Document, path: string) => string,
): string {
  const { node, files, policy, opened } = session;
  const lacking = [...policy.servers.values()].filter((server) => server.tools.size > 0 && !server.node.has("tools"));
  const inline = (): Json => {
    const manifests = [...policy.servers.values()].flatMap(({ node: server }) =>
      server.get("tools").isList ? [] : server.get("tools").strings(),
    );
    return [
      ...manifests.map((manifest) => set(manifest.node, pathTo(resolve(policy.node.document, manifest.text)))),
      ...lacking.flatMap((server) => [
        set(server.node.get("tools"), pathTo(node.document.path)),
        set(server.node.get("trust_labels"), server.believed),
      ]),
    ].reduce<Json>(applyToValue, policy.node.value ?? {});
  };
  const named = opened.map(({ format, node: { document } }) =>
    format === "flow" && (lacking.length > 0 || !document.path) ? inline() : pathTo(document.path),
  );
  const { labelwright = null, title = null, ...rest } = node.object ?? {};
  const data: JsonObject = {
    labelwright,
    title,
    policy: named.length === 1 ? (named[0] ?? null) : unique(named),
    ...rest,
  };

  const [root] = new Document(path, JSON.stringify(data), "json").roots;
  const calls = (root && simulate(loadSession(root, files))?.calls) ?? [];
  const expects = new Map(
    calls.filter(({ exempt }) => exempt !== "read").map(({ step, verdict }) => [step - 1, expectationFor(verdict)]),
  );
  return asYaml({
    ...data,
    steps: node
      .get("steps")
      .items()
      .map((step, index) => ({ ...(withExactDigits(step) as object), expect: expects.get(index) })),
  });
}
