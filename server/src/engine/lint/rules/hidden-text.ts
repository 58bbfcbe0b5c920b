import { unique } from "../../base/collections";
import { decodeTags, hiddenIn, mayHaveHidden, withoutHidden } from "../../base/hidden-text";
import type { Json } from "../../base/json";
import { quote, series } from "../../base/wording";
import type { Node } from "../../syntax/document/document";
import { rename, set } from "../../syntax/edit/operations";
import { fix, type Report, type Rule } from "../rule";

/** Whether a value may hold hidden characters. The parts in `skipped` are not searched. */
function mayHide(value: Json | undefined, skipped?: ReadonlySet<unknown>): boolean {
  if (typeof value === "string") return mayHaveHidden(value);
  if (typeof value !== "object" || value === null || skipped?.has(value)) return false;
  if (Array.isArray(value)) return value.some((item) => mayHide(item, skipped));
  for (const key in value) if (mayHaveHidden(key) || mayHide(value[key], skipped)) return true;
  return false;
}

type Where = "in a tool" | "elsewhere";

function inText(node: Node, part: "key" | "value", where: Where): Report[] {
  const inTool = where === "in a tool";
  const text = (part === "key" ? node.name : node.string) ?? "";
  // A result may hold terminal output with colour codes, so control characters are reported only in tools.
  const hidden = hiddenIn(text).filter(({ kind }) => inTool || kind !== "control characters");
  const [first] = hidden;
  if (!first) return [];
  const spelt = decodeTags(hidden.map((run) => run.text).join(""));
  const position =
    first.index === 0 ? "at its start" : `after ${quote(text.slice(Math.max(first.index - 20, 0), first.index))}`;
  const shown = spelt ? `, which spell ${quote(spelt)}` : ` (${quote(first.text)} ${position})`;
  const cleaned = withoutHidden(text, hidden);
  const isProse = inTool && part === "value" && (node.name === "description" || node.name === "title");
  const operation =
    part === "value" ? set(node, cleaned) : node.sibling(cleaned).exists ? undefined : rename(node, cleaned);
  const message = `This ${part === "key" ? "key" : "text"} holds ${series(unique(hidden.map(({ kind }) => kind)))}${shown}. A model reads them, but a reviewer cannot see them. Find out where they came from, and remove them.`;
  const fixes = [operation && fix("Remove the hidden characters", { safe: isProse }, operation)];
  // The characters have no width, so the word before them is marked too.
  const words = (/\S*$/.exec(text.slice(Math.max(first.index - 20, 0), first.index))?.[0] ?? "") + first.text;
  return [{ at: node, part, words, message, fixes }];
}

function* under(root: Node, where: Where, enter?: (node: Node) => boolean): Iterable<Report> {
  for (const node of root.descendants(enter)) {
    if (node !== root && typeof node.key === "string") yield* inText(node, "key", where);
    if (node.string !== undefined) yield* inText(node, "value", where);
  }
}

export const hiddenText: Rule = {
  id: "hidden-text",
  severity: "warning",
  summary: "A string holds characters that a model reads and a reviewer cannot see.",
  doc: `Unicode tag characters spell whole instructions invisibly; bidirectional controls reorder what a reviewer sees; runs of
zero-width characters and variation selectors can encode anything. Every key and string of a tool is searched, and so is the
rest of a manifest, a result or a recording, such as a server's \`instructions\`.

Emoji, flags, joiners in scripts that need them, soft hyphens, and direction marks in right-to-left text pass. The fix is safe
only in a tool's titles and descriptions; elsewhere it would change a name or a value.`,
  example: {
    file: "tool.json",
    bad: String.raw`{ "name": "add", "description": "Adds.\udb40\udc68\udb40\udc69", "inputSchema": { "type": "object" } }`,
    good: `{ "name": "add", "description": "Adds.", "inputSchema": { "type": "object" } }`,
  },
  checks: {
    tool: ({ node }) => (mayHide(node.value) ? under(node, "in a tool") : []),
    *document({ document, kind, toolLists }) {
      if (kind !== "tools" && kind !== "result") return;
      const tools = new Set<unknown>(toolLists.map(({ node }) => node.value));
      for (const root of document.roots.filter(({ value }) => mayHide(value, tools)))
        yield* under(root, "elsewhere", ({ value }) => !tools.has(value));
    },
  },
};
