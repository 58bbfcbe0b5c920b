import { type Code, field } from "./code";
import {
  assignment,
  at,
  block,
  declare,
  deferred,
  entry,
  exit,
  type FileIndex,
  hasToken,
  key,
  literal,
  type Lower,
  type Lowering,
  lowerWith,
  member,
  name,
  number,
  operator,
  parts,
  partsOfType,
  path,
  spanOf,
  statements,
  stringOf,
  typeIn,
  unknown,
} from "./lowering";
import { nearestTo } from "./paths";
import { type Attribute, type Entry, type Form, type FunctionTerm, type Member, nameIn, type Term } from "./terms";

const first = (code: Code): Term => lower(parts(code)[0]);
const lowered = (code: Code, fieldName: string): Term => lower(field(code, fieldName));
const later = (code: Code | undefined): Term => (code ? deferred(code, () => lower(code)) : lower(code));

/** Returns the attributes and doc comments above an item, in order. */
function preambleOf(item: Code): Code[] {
  const above = item.previousNamedSibling;
  return above && (above.type === "attribute_item" || above.type.endsWith("comment"))
    ? [...preambleOf(above), above]
    : [];
}

/** Splits the tokens between a macro's brackets at their commas. */
function argumentsIn(tokens: Code | undefined): Code[][] {
  const groups: Code[][] = [[]];
  for (const token of tokens?.children.slice(1, -1) ?? [])
    if (token?.type === ",") groups.push([]);
    else if (token && !token.type.endsWith("comment")) groups.at(-1)?.push(token);
  return groups.filter((group) => group.length > 0);
}

/** Lowers the tests among a macro's tokens: `a || b`, `a == b`, `!a` and `if a { b } else { c }`. */
function logicIn(tokens: Code[]): Form | undefined {
  const [head, ...rest] = tokens;
  const [then, keyword, otherwise] = tokens.slice(-3);
  const inside = (braces: Code | undefined): Term => valueIn(argumentsIn(braces)[0] ?? []);
  if (head?.text === "if")
    return keyword?.text === "else"
      ? { kind: "if", test: valueIn(tokens.slice(1, -3)), then: inside(then), otherwise: inside(otherwise) }
      : undefined;
  for (const symbol of ["||", "&&", "==", "!="]) {
    const index = tokens.findIndex(({ text }) => text === symbol);
    if (index > 0) return operator(symbol, valueIn(tokens.slice(0, index)), valueIn(tokens.slice(index + 1)));
  }
  if (head?.text === "!" && rest.length > 0) return operator("!", valueIn(rest));
  return head?.text.startsWith("(") && rest.length === 0 ? inside(head) : undefined;
}

/** Lowers a macro's argument if it is a literal, a path, a test, or JSON as `json!` takes it. */
function valueIn(tokens: Code[]): Term {
  const [only, second] = tokens;
  const text = tokens.map((token) => token.text).join("");
  if (!only) return lower(only);
  const whole = { start: only.startIndex, end: tokens.at(-1)?.endIndex ?? only.endIndex };
  const logic = logicIn(tokens);
  if (logic) return { ...logic, ...whole };
  if (/^[A-Za-z_]\w*((::|\.)\w+)+$/.test(text)) return { ...path(only, text.split(/::|\./)), ...whole };
  if (only.text === "concat" && tokens[2]) return at(only, operator("text", ...argumentsIn(tokens[2]).map(valueIn)));
  if (second) return at(only, { kind: "unknown", parts: tokens.map((token) => valueIn([token])) });
  if (only.type !== "token_tree") return lower(only);
  return at(
    only,
    text.startsWith("{")
      ? { kind: "object", entries: entriesIn(only) }
      : { kind: "list", items: argumentsIn(only).map(valueIn) },
  );
}

/** Lowers `a = 1, b(c = 2)` in an attribute, and `"a": 1` in JSON. */
function entriesIn(tokens: Code | undefined): Entry[] {
  return argumentsIn(tokens).flatMap(([keyCode, next, ...value]) => {
    if (!keyCode) return [];
    if (!next) return entry(keyCode, at(keyCode, literal(true)));
    return {
      key: keyCode.type === "string_literal" || next.text === ":" ? valueIn([keyCode]) : key(keyCode),
      value: next.type === "token_tree" ? at(next, { kind: "object", entries: entriesIn(next) }) : valueIn(value),
    };
  });
}

function describe(item: Code): { attributes: Attribute[]; doc?: string } {
  const preamble = preambleOf(item);
  const doc = preamble.flatMap((comment) => field(comment, "doc")?.text.trim() ?? []).join("\n");
  const attributes = preamble
    .flatMap((above) => partsOfType(above, "attribute"))
    .map((code) => ({
      start: code.startIndex,
      end: code.endIndex,
      name: parts(code)[0]?.text ?? "",
      args: [],
      keywords: entriesIn(field(code, "arguments")),
      brackets: spanOf(field(code, "arguments")),
    }));
  return { attributes, doc: doc || undefined };
}

function functionOf(code: Code): FunctionTerm {
  const nameCode = field(code, "name");
  const all = parts(field(code, "parameters"));
  return at(code, {
    kind: "function",
    name: nameCode && key(nameCode),
    parameters: all
      .filter(({ type }) => type !== "self_parameter" && type !== "attribute_item")
      .map((parameter) => ({
        target: lower(field(parameter, "pattern") ?? parameter),
        type: typeIn(field(parameter, "type")),
        typeText: field(parameter, "type")?.text,
      })),
    body: at(code, exit("return", later(field(code, "body")))),
    self: all[0]?.type === "self_parameter" ? "self" : undefined,
    returns: typeIn(field(code, "return_type")),
    ...(nameCode && describe(code)),
  });
}

function membersOf(code: Code): Member[] {
  const nameCode = field(code, "name");
  if (!nameCode || code.type === "function_signature_item" || code.type === "type_item") return [];
  if (code.type === "function_item") return [{ name: nameCode.text, value: functionOf(code) }];
  if (code.type === "field_declaration")
    return [
      {
        name: nameCode.text,
        type: typeIn(field(code, "type")),
        typeText: field(code, "type")?.text,
        ...describe(code),
      },
    ];
  const value = code.type === "enum_variant" ? key(nameCode) : field(code, "value") && lowered(code, "value");
  return [{ name: nameCode.text, value, isStatic: true }];
}

function typeOf(code: Code): Form {
  const nameCode = field(code, "name");
  const trait = typeIn(field(code, "trait"));
  const form = at(code, {
    kind: "class",
    name: nameCode?.text ?? nameIn(typeIn(field(code, "type"))) ?? "",
    bases: trait ? [trait] : [],
    members: parts(field(code, "body")).flatMap(membersOf),
    isExtension: !nameCode,
    ...describe(code),
  });
  return nameCode ? declare(code, name(nameCode), form) : form;
}

function usesOf(code: Code, prefix: string[]): Term[] {
  const segments = (part: Code | undefined): string[] => [...prefix, ...(part?.text.split("::") ?? [])];
  const valueAt = (all: string[]): Term => path(code, all, at(code, { kind: "import", from: all[0] ?? "" }));
  if (code.type === "use_wildcard") return [];
  if (code.type === "use_list") return parts(code).flatMap((part) => usesOf(part, prefix));
  if (code.type === "scoped_use_list") return usesOf(field(code, "list") ?? code, segments(field(code, "path")));
  const all = code.type === "self" ? prefix : segments(code.type === "use_as_clause" ? field(code, "path") : code);
  return [declare(code, name(code, field(code, "alias")?.text ?? all.at(-1)), valueAt(all))];
}

function fieldOf(code: Code): Entry {
  const [keyCode = code, value] = parts(code).filter(({ type }) => type !== "mutable_specifier");
  return code.type.startsWith("base_")
    ? { value: lower(keyCode) }
    : entry(keyCode, value ? lower(value) : name(keyCode));
}

/** Lowers a match against `Ok(…)`, `Some(…)`, `Err(…)` or `None` to a test of the subject. */
function outcomeTestOf(pattern: Code | undefined, subject: Term): Term | undefined {
  const variant = pattern && /^(Ok|Some|Err)\((?:ref |mut |&)*[a-z_]\w*\)$|^None$/.exec(pattern.text);
  if (!variant) return undefined;
  const succeeded = at(pattern, operator("succeeded", subject));
  return variant[1] === "Ok" || variant[1] === "Some" ? succeeded : at(pattern, operator("!", succeeded));
}

/** A pattern that binds names cannot be compared, so whether its arm is taken is unknown. */
function testsOf(pattern: Code): Term[] {
  if (pattern.type === "or_pattern") return parts(pattern).flatMap(testsOf);
  if (pattern.type === "identifier" && /^[a-z_]/.test(pattern.text)) return [];
  return [/literal$|identifier$/.test(pattern.type) ? lower(pattern) : unknown(pattern)];
}

function matchOf(code: Code): Form {
  const subject = name(code, "(subject)");
  const arms = parts(field(code, "body")).map((arm) => {
    const [pattern, guard] = parts(field(arm, "pattern"));
    const binds = pattern && /_pattern$/.test(pattern.type) ? [declare(pattern, lower(pattern), subject)] : [];
    return {
      outcome: guard ? undefined : outcomeTestOf(pattern, subject),
      tests: guard ? [unknown(guard)] : pattern ? testsOf(pattern) : [],
      body: at(arm, block([...binds, later(field(arm, "value"))])),
    };
  });
  const [one, other, third] = arms;
  const choice: Form =
    one?.outcome && other && !third
      ? { kind: "if", test: one.outcome, then: one.body, otherwise: other.body }
      : { kind: "switch", subject, cases: arms };
  return block([declare(code, subject, lowered(code, "value")), at(code, choice)]);
}

function macroOf(code: Code): Form {
  const macro = field(code, "macro") ?? code;
  const args = argumentsIn(partsOfType(code, "token_tree")[0]).map(valueIn);
  if (/\b(bail|panic|unreachable|todo)$/.test(macro.text)) return exit("throw", args[0]);
  return macro.text === "concat" ? operator("text", ...args) : { kind: "call", callee: lower(macro), args };
}

function itemsOf(code: Code): Form {
  const isTest = (item: Code): boolean =>
    item.type === "mod_item" && preambleOf(item).some(({ text }) => /cfg\(.*\btest\b/.test(text));
  const items = parts(code).filter((item) => item.type !== "attribute_item" && !isTest(item));
  return statements(items, lower);
}

const lower: Lower = lowerWith({
  "source_file block declaration_list": itemsOf,
  mod_item: (code) => lowered(code, "body"),
  "expression_statement parenthesized_expression await_expression else_clause type_cast_expression generic_function generic_type async_block unsafe_block":
    first,
  try_expression: (code) => operator("propagate", first(code)),
  "reference_expression reference_pattern mut_pattern ref_pattern": (code) => lower(parts(code).at(-1)),
  // `Some(x)`, `Ok(x)` and `Parameters(x)` are taken to be the value that they wrap.
  tuple_struct_pattern: (code) => lower(parts(code)[1]),
  "identifier type_identifier self crate super": name,
  boolean_literal: ({ text }) => literal(text === "true"),
  "integer_literal float_literal": number,
  string_literal: ({ text }) => stringOf(text.slice(text.indexOf('"') + 1, -1).replace(/\\\r?\n\s*/g, "")),
  raw_string_literal: (code) => stringOf(parts(code)[0]?.text ?? "", { isRaw: true }),
  "array_expression tuple_expression tuple_pattern": (code) => ({
    kind: "list",
    items: parts(code)
      .filter(({ type }) => type !== "attribute_item")
      .map(lower),
    tuple: code.type.startsWith("tuple"),
  }),
  struct_expression: (code) => ({
    kind: "object",
    entries: parts(field(code, "body")).map(fieldOf),
    type: typeIn(field(code, "name")),
  }),
  struct_pattern: (code) => ({ kind: "object", entries: partsOfType(code, "field_pattern").map(fieldOf) }),
  field_expression: (code) => member(lowered(code, "value"), field(code, "field")),
  scoped_identifier: (code) => member(lowered(code, "path"), field(code, "name")),
  index_expression: (code) => ({ kind: "member", owner: first(code), key: lower(parts(code)[1]) }),
  call_expression: (code) => ({
    kind: "call",
    callee: lowered(code, "function"),
    args: parts(field(code, "arguments")).map(lower),
  }),
  macro_invocation: macroOf,
  binary_expression: (code) =>
    operator(field(code, "operator")?.text ?? "", lowered(code, "left"), lowered(code, "right")),
  unary_expression: (code) => (hasToken(code, "*") ? first(code) : operator(code.text.charAt(0), first(code))),
  let_declaration: (code) => declare(code, lowered(code, "pattern"), lowered(code, "value")),
  let_condition: (code) => {
    const bound = declare(code, lowered(code, "pattern"), lowered(code, "value"));
    return outcomeTestOf(field(code, "pattern"), bound) ?? { kind: "unknown", parts: [bound] };
  },
  "const_item static_item": (code) => declare(code, lowered(code, "name"), later(field(code, "value"))),
  "assignment_expression compound_assignment_expr": (code) =>
    assignment(code, lowered(code, "left"), lowered(code, "right")),
  function_item: (code) => declare(code, lowered(code, "name"), functionOf(code)),
  closure_expression: functionOf,
  "struct_item enum_item trait_item impl_item": typeOf,
  if_expression: (code) => ({
    kind: "if",
    test: lowered(code, "condition"),
    then: lowered(code, "consequence"),
    otherwise: lowered(code, "alternative"),
  }),
  match_expression: matchOf,
  for_expression: (code) => ({
    kind: "loop",
    target: lowered(code, "pattern"),
    over: lowered(code, "value"),
    body: lowered(code, "body"),
  }),
  "while_expression loop_expression": (code) => ({
    kind: "loop",
    over: unknown(code),
    body: at(code, block(parts(code).map(lower))),
  }),
  return_expression: (code) => exit("return", first(code)),
  break_expression: () => exit("break"),
  continue_expression: () => exit("continue"),
  use_declaration: (code) => block(usesOf(field(code, "argument") ?? code, [])),
});

function moduleNamed(module: string, from: string, files: FileIndex): string | undefined {
  if (["crate", "super", "self"].includes(module)) return from;
  const own = files.filesNamed(module).filter((file) => file.endsWith(".rs") && file !== from);
  return nearestTo(from, own, (file) => file)[0];
}

export const rustLowering: Lowering = {
  lower,
  // The grammar leaves a macro's arguments unparsed. These two are rewritten to a list and a call of the same length.
  prepare: (text) =>
    text.replace(/"(?:\\[^]|[^"\\])*"|\/\/.*|\b(vec!(?=\[)|format!)/g, (whole, macro?: string) =>
      macro === "vec!" ? "    " : macro ? "format_" : whole,
    ),
  resolve: moduleNamed,
  submodule: moduleNamed,
  visibility: "project",
  conventions: { arguments: "marked", keys: "fields", mapsOutcomes: true, wrapsResults: true },
  declares: /\b(?:fn|struct|enum|trait|const|static) +(\w+)/g,
};
