import { type Alias, Composer, CST, isAlias, isMap, isSeq, Lexer, type ParsedNode, Parser, type YAMLError } from "yaml";
import type { Json } from "../../base/json";
import { parseSimpleYaml } from "./simple-yaml";
import { LimitExceeded, MAX_DEPTH, MAX_VALUES, type Span, type Syntax, tooDeep, tooMany } from "./syntax";
import { type OuterAnchors, type ParsedYaml, YamlBuilder } from "./yaml-builder";

/** The library needs about 300 bytes for each token. */
const MAX_TOKENS = 1_200_000;

const PROBLEMS: Partial<Record<YAMLError["code"], string>> = {
  BLOCK_AS_IMPLICIT_KEY:
    'A second "key:" follows on this line or is indented under it; fix the indentation, or quote the text',
  MULTILINE_IMPLICIT_KEY:
    'This line is neither "key: value" nor a list item; a colon or the space after it may be missing',
  TAB_AS_INDENT: "YAML is indented with spaces, not tabs",
};

/** The composer recurses, and can abort the whole process on deep nesting, so depth is checked while tokenizing. */
function* tokenize(text: string, comments: Span[]): Generator<CST.Token> {
  const parser = new Parser();
  let previous = "";
  let tokens = 0;
  for (const lexeme of new Lexer().lex(text)) {
    if (lexeme.startsWith("#") && previous !== CST.SCALAR)
      comments.push({ start: parser.offset, end: parser.offset + lexeme.trimEnd().length });
    previous = lexeme;
    tokens = lexeme === "---" ? 0 : tokens + 1;
    if (tokens > MAX_TOKENS)
      throw new LimitExceeded(
        parser.offset,
        "This is too much YAML for one piece; make it a list of shorter items, or write it as JSON",
      );
    yield* parser.next(lexeme);
    if (parser.stack.length > MAX_DEPTH) throw tooDeep(parser.offset - 1);
  }
  yield* parser.end();
}

/** Turns one of the library's documents into `Syntax`. */
function convertDocument(contents: ParsedNode, text: string, builder: YamlBuilder): Syntax {
  function spanOf({ range: [start, valueEnd] }: ParsedNode): Span {
    let end = valueEnd;
    while (end > start && " \t\r\n".includes(text.charAt(end - 1))) end--;
    return { start, end };
  }

  function build(node: Exclude<ParsedNode, Alias.Parsed>, depth: number): Syntax {
    const span = spanOf(node);
    if (isSeq(node)) {
      const items = node.items.map((item) => convert(item, depth + 1));
      return builder.sequence(span, items, node.flow ? "bracketed" : "indented", depth);
    }
    if (!isMap(node)) return builder.scalar(span.start, span.end, node.value as Json, depth);
    const pairs = node.items.map((pair) => {
      const key = convert(pair.key, depth + 1);
      return builder.pair(
        key,
        pair.value ? convert(pair.value, depth + 1) : { start: key.end, end: key.end, value: null },
      );
    });
    return builder.mapping(span, pairs, node.flow ? "bracketed" : "indented", depth);
  }

  function convert(node: ParsedNode, depth: number): Syntax {
    if (isAlias(node)) return builder.alias(node.source, spanOf(node), depth);
    const syntax = node.anchor ? builder.anchored(node.anchor, depth, () => build(node, depth)) : build(node, depth);
    if (node.tag) syntax.tag = node.tag;
    return syntax;
  }

  return convert(contents, 0);
}

export function parseYaml(text: string, outer?: OuterAnchors): ParsedYaml {
  return parseSimpleYaml(text, outer) ?? parseYamlWithLibrary(text, outer);
}

export function parseYamlWithLibrary(source: string, outer?: OuterAnchors): ParsedYaml {
  // YAML counts a lone CR as a line break, but the library does not. The replacement keeps every offset.
  const text = source.replace(/\r(?!\n)/g, "\n");
  const parsed: ParsedYaml = { roots: [], problems: [], comments: [] };
  // The library's own duplicate-key check is quadratic.
  const composer = new Composer({ schema: "core", merge: false, resolveKnownTags: false, uniqueKeys: false });
  try {
    for (const { contents, errors } of composer.compose(tokenize(text, parsed.comments))) {
      const problems = errors.map(({ pos: [start, end], code, message }) => ({
        start,
        end,
        message:
          PROBLEMS[code] ??
          message.replace(/^Missing closing (.)quote/, "A string above this opens with $1 and is never closed"),
      }));
      const builder = new YamlBuilder(text, problems, outer);
      if (contents && contents.range[0] < contents.range[1])
        parsed.roots.push(convertDocument(contents, text, builder));
      parsed.anchors ??= builder.anchors;
      for (const syntax of builder.anchors?.used ?? []) (parsed.shared ??= new Set()).add(syntax);
      parsed.values = (parsed.values ?? 0) + builder.size / 2;
      if (parsed.values > MAX_VALUES) throw tooMany(contents?.range[0] ?? 0);
      parsed.problems.push(...problems.slice(0, 1));
    }
  } catch (error) {
    if (!(error instanceof LimitExceeded)) throw error;
    parsed.problems.unshift(error.problem);
  }
  return parsed;
}
