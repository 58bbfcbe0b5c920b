import type { Parsed } from "../document/syntax";
import { type Adapter, allOfType, spanOfCode } from "./adapter";
import { type Carrier, carriersIn } from "./carriers";
import { toolRoot } from "./declarations";
import { go } from "./go";
import { type Language, mentionsMcp, PARSERS } from "./languages";
import { Lifter } from "./lifter";
import { python } from "./python";
import { type Shortcut, shortcutsIn } from "./shortcuts";
import { typescript } from "./typescript";

const ADAPTERS: Record<Language, Adapter> = { typescript, tsx: typescript, javascript: typescript, python, go };

/** What a source file has besides its lifted values. */
export interface Lifted {
  language: Language;
  /** What each root is. */
  roles: ("tool" | Carrier["role"])[];
  shortcuts: Shortcut[];
  /** The file mentions MCP, and its grammar is not loaded yet. */
  waiting?: boolean;
}

/** Lifts tool declarations and labels out of source code. Nothing is run. */
export function parseSource(text: string, language: Language): Parsed {
  const nothing = { roots: [], problems: [], comments: [] };
  const wanted = mentionsMcp(text);
  // The grammars do not take a lone CR for a line break. The replacement keeps every offset.
  const tree = wanted ? PARSERS.get(language)?.parse(text.replace(/\r(?!\n)/g, "\n")) : undefined;
  if (!tree) return { ...nothing, lifted: { language, roles: [], shortcuts: [], waiting: wanted } };
  try {
    const root = tree.rootNode;
    const lifter = new Lifter(root, ADAPTERS[language]);
    const tools = lifter.adapter.tools(root, lifter).map(toolRoot);
    const found = [...tools.map((syntax) => ({ role: "tool" as const, syntax })), ...carriersIn(root, lifter)].sort(
      (a, b) => a.syntax.start - b.syntax.start,
    );
    const roots = found.map(({ syntax }) => syntax);
    const [error] = root.hasError ? [...allOfType(root, "ERROR"), root] : [];
    return {
      roots,
      problems: error ? [{ ...spanOfCode(error), message: "The code cannot be parsed" }] : [],
      comments: allOfType(root, "comment").map(spanOfCode),
      lifted: { language, roles: found.map(({ role }) => role), shortcuts: shortcutsIn(root, lifter, roots, tools) },
    };
  } finally {
    tree.delete();
  }
}
